/* The tests that a project already has, on their way into a suite file. */
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "suite/recording.h"

struct data_files {
    struct data_file *items;
    size_t count, capacity;
};

/* Paths are absolute. Zero means that the key is left out. */
struct imported_test {
    const char *name;
    const struct recorded_step *executable;
    struct words launcher, args, environment;
    struct data_files data;
    const char *stdin_path, *reference_output;
    struct tolerance tolerance;
    struct watch watch; /* of ours, with no user's text in it */
    double timeout;
    enum check check;
    bool must_fail, compares_stderr, ignore_whitespace, is_exact_only;
    struct words notes; /* sentences of ours, with no user's text in them */
};

struct skipped_test {
    const char *name, *why;
};

struct import {
    struct arena *arena;
    const struct recording *recording;
    const char *introduction; /* whole lines of YAML, before the tests; or NULL */
    ARRAY(struct imported_test) tests;
    ARRAY(struct skipped_test) skipped;
    struct table names, executables; /* those that are taken; and by path, those looked for */
};

/* Skips the test where `why_not` is given, or where a suite file cannot hold it. A name that is
 * taken, or that cannot be a reference's, is changed. */
void import_add(struct import *import, struct imported_test test, const char *why_not);

/* The recorded link that made the file at an absolute path, or NULL. */
const struct recorded_step *import_find_executable(struct import *import, const char *path);

/* The suite file, for an absolute `folder`. */
const char *import_text(const struct import *import, const char *folder);

#endif
