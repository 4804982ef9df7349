/* Suites of small kernels, each with one fault planted in its `ofast` cell. */
#ifndef HARNESS_PLANTED_H
#define HARNESS_PLANTED_H

#include "support/expect.h"

struct plant {
    const char *name;
    const char *statements; /* they run last, and see k, n, the input x, the output y, scratch s */
    const char *code, *reason, *output; /* what ofast must get; the last two may be NULL */
};

/*
 * Writes fprepro.yaml, with `more` at its end. Each test has the variants strict, ofast and O1,
 * which run in that order, so that O1 shows whether the fault spread.
 */
void planted_write(struct sandbox *sandbox, const struct plant *plants, size_t count,
                   const char *more);

/* `count` tests with no fault, named clean0 and so on. */
void planted_write_clean(struct sandbox *sandbox, size_t count, const char *more);

/* Runs `fprepro run OPTIONS`, which must end with `status`, and returns its results. */
json_t *planted_run(struct sandbox *sandbox, int status, const char *options);

/* Each ofast cell has its plant's verdict, and every other cell of those tests passed. */
void planted_check(struct sandbox *sandbox, json_t *results, const struct plant *plants,
                   size_t count);

/* Like expect_verdict(), and the cell's output holds `part` unless that is NULL. */
json_t *planted_expect(struct sandbox *sandbox, json_t *results, const char *cell, const char *code,
                       const char *reason, const char *part);

#endif
