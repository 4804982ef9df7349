/*
 * Holds one pair of numbers to the bounds. Estimates decide where they are clear of a bound, and
 * exact decimal arithmetic decides the rest.
 */
#ifndef FPCMP_JUDGE_H
#define FPCMP_JUDGE_H

#include "binary64.h"
#include "bound.h"
#include "fpcmp.h"

/* The caller parses the two numbers. Judging fills in the rest. */
struct fpcmp_pair {
    struct fpcmp_number actual, reference;
    bool finite;  /* both are, and so the estimates below are valid */
    bool differs; /* in value, or in the sign of zero */
    bool passes;  /* by any bound but `norm` */
    bool loaded;  /* the judge's decimals hold this pair */
    struct fpcmp_estimate distance, reference_size;
};

struct fpcmp_judge {
    struct fpcmp_bound bound[FPCMP_MEASURES];
    uint64_t most_steps; /* the `ulp` bound, rounded down */
    bool llvm_zero;
    struct fpcmp_rounder rounder;
    struct fpcmp_decimal actual, reference, allowance;
};

/* Takes a zeroed judge. Returns false, with a message, if a bound is bad. */
bool fpcmp_judge_init(struct fpcmp_judge *judge, const struct fpcmp_options *options,
                      char message[FPCMP_MESSAGE_SIZE]);

/* The functions after this one take only the pair that was judged last. */
void fpcmp_judge_pair(struct fpcmp_judge *judge, struct fpcmp_pair *pair);

/* Fills in every error but `norm`'s, which is 0 for a finite pair. */
void fpcmp_judge_errors(struct fpcmp_judge *judge, struct fpcmp_pair *pair,
                        double error[FPCMP_MEASURES]);

/* Puts a finite pair in judge->actual and judge->reference. */
void fpcmp_judge_load(struct fpcmp_judge *judge, struct fpcmp_pair *pair);

/* Gives two terms, in the judge's decimals, that add up to a finite pair's distance. */
void fpcmp_judge_distance(struct fpcmp_judge *judge, struct fpcmp_pair *pair,
                          struct fpcmp_term distance[2]);

/* Whether the distance is at most `bound` times `scale`, exactly. A NULL scale is 1. */
bool fpcmp_judge_within(struct fpcmp_judge *judge, const struct fpcmp_term distance[2],
                        const struct fpcmp_bound *bound, const struct fpcmp_decimal *scale);

#endif
