/* Whether a cell is nearer to exact arithmetic than strict, or further from it. */
#ifndef ACCURACY_ACCURACY_H
#define ACCURACY_ACCURACY_H

#include "run/prepare.h"

/* Those that are known rise with their merit. */
enum judgement {
    JUDGEMENT_UNKNOWN,
    JUDGEMENT_WORSE,
    JUDGEMENT_ALIKE,
    JUDGEMENT_BETTER
};

/* A figure that is not known is NaN. */
struct accuracy {
    enum judgement judgement;
    double error, strict_error;   /* from the wide result: the worst field's `norm` error */
    double digits, strict_digits; /* correct ones, and no more than the outputs show */
    const char *reason;           /* always for `unknown`; else NULL, or a remark */
};

const char *judgement_name(enum judgement judgement);

/*
 * After their experiments ran, with the outputs of each trial captured, or at least those of the
 * baseline and of the trials with other bits. `accuracies[i]` gets one for each cell of `tests[i]`,
 * in that test's arena.
 */
void accuracy_judge(struct testbed *testbed, const struct prepared_test *tests, size_t count,
                    struct accuracy **accuracies);

#endif
