/* The readers of a suite file's sections. Each adds to the loader's suite, and may refer to what
 * the ones above it have added. */
#ifndef SUITE_SECTIONS_H
#define SUITE_SECTIONS_H

#include "suite/field.h"

enum {
    SECTION_ENTRY_LIMIT = 1000 /* variants, families or targets in one file */
};

void section_read_variants(struct loader *loader, const struct node *root);
void section_read_families(struct loader *loader, const struct node *root);
void section_read_targets(struct loader *loader, const struct node *root);
void section_read_tests(struct loader *loader, const struct node *root);

/* Replaces the test's rules. `outputs`, unless empty, holds the names that a rule may use. */
void section_read_tolerance(struct loader *loader, const struct node *node, struct words outputs,
                            struct test *test);

/* The entries under `key`, whose names are fit for a cell's name and a comma-separated option. */
struct node_span section_entries(struct loader *loader, const struct node *root, const char *key);

/* Whether the name is a variant's or one of `others`. If not, the loader fails. */
bool section_check_variant(struct loader *loader, int line, const char *name, struct words others);

/* NULL, after failing the loader, where there is none. */
const struct family *section_need_family(struct loader *loader, int line, const char *name);

/* Loads the built-in tables and then, unless `path` is NULL, a suite file. */
bool section_load_all(struct arena *arena, const char *path, struct suite *suite,
                      struct error *error);

#endif
