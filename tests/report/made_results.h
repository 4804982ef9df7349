/* Results made by hand, so that a test can plant any verdict or figure. */
#ifndef REPORT_MADE_RESULTS_H
#define REPORT_MADE_RESULTS_H

#include "report/results.h"
#include "support/sandbox.h"

/* Markup, a terminal's escape, quotes and bytes that are no UTF-8. */
#define MADE_HOSTILE "</script><img src=x onerror=\"document.title='ran'\">&amp;]]>\033[31m\xff'"

struct made {
    struct sandbox *sandbox;
    struct results results;
};

/* Lives in the sandbox. */
struct made *made_open(struct sandbox *sandbox);

/* Adds "demo :: PATH", where PATH is TARGET/TEST/VARIANT. The next cell moves it. */
struct result *made_cell(struct made *made, const char *path, enum code code, const char *reason);

/* A cell that passes, with this error by every measure, a digest, and times of 1 ms and 50 ms. */
struct result *made_pass(struct made *made, const char *path, double error);

/* Replaces its run times. The list ends with 0. */
void made_times(struct made *made, struct result *cell, const double *seconds);

/* Makes it one of `shards` that hold `planned` cells together. */
void made_shard(struct made *made, long shard, long shards, size_t planned);

void made_write(struct made *made, const char *name);

#endif
