/* What the command line and the environment ask of a run. Zero means "not given" throughout. */
#ifndef PLAN_SETTINGS_H
#define PLAN_SETTINGS_H

#include "suite/suite.h"

struct settings {
    struct words paths, with;
    const char *build;        /* a recording */
    struct words executables; /* of that */

    /* These replace the keys of every program. */
    bool has_args, has_check;
    struct words args, outputs;
    enum check check;

    struct words targets;
    struct words compilers; /* each --cc, as typed: it may hold several words */
    const char *cxx, *fc, *nvcc;
    struct words cflags, ldflags;
    bool as_given;                                       /* no -mfma is added */
    const char *run_under, *remote_host, *remote_client; /* as typed */

    struct words variants; /* names, or "all" */
    bool has_custom;       /* --flags */
    bool lifts_pins;       /* a variant that is named runs even where a test is pinned to others */
    struct words custom_flags;

    struct tolerance tolerance;         /* --abs, --rel, --ulp, --norm: replaces the suite's */
    struct tolerance default_tolerance; /* FP_TOLERANCE, FP_ABSTOLERANCE: for tests that set none */
    const char *against;                /* TARGET[/VARIANT] */
    bool traps;
    bool has_size;
    enum problem_size size;
    double timeout;
    long repeat;

    /* As in lit, the filters are regexes, searched without regard to case in a cell's full name. */
    const char *filter, *filter_out;
    struct words tests;     /* --test: exact names */
    struct words xfail;     /* --xfail: cell names, with or without "SUITE :: ", or test names */
    struct words xfail_not; /* --xfail-not, likewise */
    long num_shards, run_shard, max_failures;

    long jobs; /* never 0 */
    const char *work_folder;
    uint64_t cache_limit; /* bytes */

    /* The options that a command needs to build and judge a cell as this run does: all but the
     * paths, --target, --cc, --variant, --repeat, and those that select cells or shape the output.
     */
    struct words rerun_options;
};

#endif
