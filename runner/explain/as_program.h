/* Any test as an ordinary program, which needs none of fprepro to build or run. */
#ifndef EXPLAIN_AS_PROGRAM_H
#define EXPLAIN_AS_PROGRAM_H

#include "explain/inquiry.h"

/* A kernel gets a main() that prints its outputs. */
struct setting as_program_setting(struct inquiry *inquiry, struct setting setting);
const struct test *as_program_test(struct inquiry *inquiry);

/* Adds one of the C files under harness/ to a copy, compiled as strict is. */
void as_program_add(struct inquiry *inquiry, struct setting *setting, const char *name);

#endif
