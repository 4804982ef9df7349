/* Which cells a command covers. Planning reads suites and runs no tool. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "base/hash.h"
#include "plan/settings.h"

struct cell {
    const char *name; /* SUITE :: TARGET/TEST/VARIANT */
    const struct variant *variant;
    bool selected; /* only strict can be unselected: it runs all the same, as the baseline */
};

/* One test on one target. */
struct task {
    const struct test *test;
    ARRAY(struct cell) cells; /* strict first */
};

/* One suite on one target. */
struct section {
    const struct suite *suite;
    struct target target;        /* with the command line applied, and named as the cells name it */
    struct words target_options; /* the --target and --cc that select it */
    enum problem_size size;
    ARRAY(const struct variant *) variants; /* those that the command selects, strict first */
    ARRAY(struct task) tasks;
};

struct plan {
    ARRAY(struct section) sections;
    size_t selected;          /* cells */
    size_t discovered;        /* cells, before the filters and the shard */
    size_t unsharded;         /* cells, after the filters, in all shards together */
    struct digest cell_names; /* of those */
};

/* A plan with no cell is no error here. */
bool plan_make(struct arena *arena, const struct settings *settings, struct plan *plan,
               struct error *error);

/* The tolerance that holds for an output (or NULL) of a cell, once the settings are applied. */
struct tolerance plan_tolerance(const struct settings *settings, const struct test *test,
                                const char *variant, const char *output);

/* A shell command that selects just this cell: `command` is "run" or "explain". */
const char *plan_command(struct arena *arena, const struct settings *settings,
                         const struct section *section, const struct test *test,
                         const struct variant *variant, const char *command);

#endif
