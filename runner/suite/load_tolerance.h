/* A test's `tolerance`. */
#ifndef SUITE_LOAD_TOLERANCE_H
#define SUITE_LOAD_TOLERANCE_H

#include "suite/field.h"

/* Replaces the test's rules. A program's outputs must have been read. */
void load_tolerance(struct loader *loader, const struct node *node, struct test *test);

/* The same for `defaults`, whose outputs are not yet known. A kernel leaves out the field rules
 * that only a program can follow. */
void load_default_tolerance(struct loader *loader, const struct node *node, struct test *test);

/* Once the tests are read: notes each output that the default rules name and no test has. */
void load_note_unknown_outputs(struct loader *loader, const struct test *defaults);

#endif
