/* What the commands that plan have in common. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "plan/plan.h"

/* It is an error if the options select no cell. One shard of several may be empty, though. */
bool selection_check(const struct plan *plan, struct error *error);

/* The name of each test that has a selected cell, once, in the plan's order. */
struct words selection_test_names(struct arena *arena, const struct plan *plan);

#endif
