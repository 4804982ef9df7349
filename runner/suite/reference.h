/* A test's stored digests: one small text file, with a format version. */
#ifndef SUITE_REFERENCE_H
#define SUITE_REFERENCE_H

#include "base/hash.h"
#include "suite/suite.h"

struct reference_entry {
    enum problem_size size;
    const char *platform_class; /* one word; NULL for a test without `uses` */
    struct digest digest;
    const char *compiler; /* that made it */
};

struct reference {
    const char *path;
    ARRAY(struct reference_entry) entries;
};

/* A missing file gives no entries. A damaged one, or one of a newer format, is an error. */
bool reference_load(struct arena *arena, const struct suite *suite, const struct test *test,
                    struct reference *reference, struct error *error);

/* NULL where there is none. */
const struct reference_entry *reference_find(const struct reference *reference,
                                             enum problem_size size, const char *platform_class);

/* Adds or replaces one entry in the file, and keeps the others, even those that another process is
 * storing. The file is whole at every moment. */
bool reference_store(const struct suite *suite, const struct test *test,
                     const struct reference_entry *entry, struct error *error);

#endif
