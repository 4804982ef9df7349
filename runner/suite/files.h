/* The files that a suite names: paths, globs, sources and data. */
#ifndef SUITE_FILES_H
#define SUITE_FILES_H

#include "suite/field.h"

enum file_role {
    FILE_SOURCE,
    FILE_HEADER,
    FILE_PREBUILT, /* an object or a library */
    FILE_UNKNOWN
};

enum file_role files_role(const char *path);

/* For messages: the extensions that a test's files may have. */
extern const char files_known_kinds[];

/* Adds a source to the test's sources and a prebuilt file to its ldflags, and drops a header.
 * Returns false for any other file. */
bool files_add_to_test(struct arena *arena, struct test *test, const char *path);

/* A relative path without `.`, `..` or empty parts. NULL where it names nothing inside its folder.
 */
const char *files_inside(struct arena *arena, const char *path);

/* The same, but a file that is named like a stream is told from it: "./stdout". */
const char *files_output_name(struct arena *arena, const char *written);

/* Absolute, from the suite file's folder. */
const char *files_resolve(struct loader *loader, const char *name);

/* One file, which must exist. */
void files_read_one(struct loader *loader, const struct node *node, const char **path);

/* Files and globs, each of which must match. No file comes twice. */
void files_read_many(struct loader *loader, const struct node *node, struct words *paths);
void files_read_sources(struct loader *loader, const struct node *node, struct test *test);
void files_read_data(struct loader *loader, const struct node *node, struct test *test);

/* Also sets the test's standard input, where it has none and LLVM's .reference_input exists. */
void files_read_reference_output(struct loader *loader, const struct node *node, struct test *test);

#endif
