/*
 * A project's test runs in one of the project's folders, and its arguments name the project's
 * files. Here it runs in a new folder, so that it writes in none of those. This works out what to
 * copy there, and what the arguments become.
 */
#ifndef IMPORT_PRIVATE_FOLDER_H
#define IMPORT_PRIVATE_FOLDER_H

#include "import/import.h"

/* What a project's tests share. Folders are absolute. */
struct project {
    struct import *import;
    const char *build_folder, *source_folder; /* the second may be NULL */
    const char *leftovers; /* shell patterns, between spaces, for more names that are no data */
    struct table surveys;
};

struct private_folder {
    struct project *project;
    struct imported_test *test;
    const char *original; /* the folder in which the project runs the test */
    const char *why_not;  /* set once the test cannot be moved */
};

/* Gives the test, as data, all in `original` that the build did not make or compile. */
struct private_folder private_folder_open(struct project *project, struct imported_test *test,
                                          const char *original);

/* What may be a path in a word: all of it, or what follows `--name=` or the -o of -o/tmp/x. */
const char *path_in_word(const char *word);

/* A path in the project is changed to name its copy. Any other word is returned as it is. */
const char *private_folder_word(struct private_folder *folder, const char *word);

/* Sets `why_not` if a list of paths, such as LD_PRELOAD's, has a file that the build made. */
void private_folder_refuse_built(struct private_folder *folder, const char *list);

/* Whether an absolute path is in the project's sources or its build. */
bool project_has_path(const struct project *project, const char *path);

#endif
