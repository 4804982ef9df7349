/* From what was observed to a code, a reason and a message. Judging runs nothing. */
#ifndef VERDICT_VERDICT_H
#define VERDICT_VERDICT_H

#include "device/experiment.h"
#include "suite/reference.h"
#include "verdict/result.h"

/* All that bears on one cell. */
struct evidence {
    const struct test *test;
    const struct variant *variant;
    const struct trial *trial, *strict; /* the same, for strict itself */
    enum problem_size size;
    const char *platform_class;        /* NULL for a test without `uses` */
    const struct reference *reference; /* NULL where the test needs none */
    bool traps;
    const char *broken_promise; /* how a probe contradicts the family's promise, or NULL */
};

/* Whether a variant's trial must compare bits: `uses` and `deterministic: false` relax that. */
bool verdict_needs_same_bits(const struct test *test, const struct variant *variant);

/* Fills in the code, reason, output, warnings, digest, times and metrics, all copied into `arena`.
 */
void verdict_judge(struct arena *arena, const struct evidence *evidence, struct result *result);

/* Applies an `xfail`, whose source `why` names. Only a FAIL becomes XFAIL, and a PASS XPASS. */
void verdict_expect_failure(struct arena *arena, const char *why, struct result *result);

#endif
