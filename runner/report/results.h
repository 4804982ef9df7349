/* A whole run's results, as a result file holds them. */
#ifndef REPORT_RESULTS_H
#define REPORT_RESULTS_H

#include "verdict/result.h"

/* Any field but the name may be NULL. */
struct target_facts {
    const char *name;
    const char *compiler;       /* the C compiler's version line */
    const char *family;         /* "gcc-12" */
    const char *compiler_build; /* "release", "assertions" or "debug" */
    const char *architecture, *cpu, *libc, *size;
};

struct results {
    const char *started; /* ISO 8601, UTC */
    double elapsed;
    ARRAY(struct target_facts) targets;
    ARRAY(struct result) cells; /* in the plan's order */
    struct words notes;         /* things to say once: an idle variant, a prebuilt library */
    size_t discovered;          /* cells, before the filters and the shard */
    bool interrupted;

    /* For `merge`. The shards of one run have the same `plan`: a hash of the cells that they hold
     * together, and of the options that decide verdicts. */
    long shard, shards; /* 0 where it was not sharded */
    size_t planned;     /* cells in all the shards */
    struct digest plan;
};

/* Errors name the file and the cause: truncated, no JSON, a newer format. */
bool results_read(struct arena *arena, const char *path, struct results *results,
                  struct error *error);

bool results_write_json(const struct results *results, const char *path, struct error *error);
bool results_write_xunit(const struct results *results, const char *path, struct error *error);

/* 1 if a cell failed; else 2 if none could run, or the run was interrupted; else 0. */
int results_exit_status(const struct results *results);

#endif
