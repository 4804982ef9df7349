/*
 * The `norm` bound in one pass. Its scale, the reference's largest magnitude, only grows. So a pair
 * that meets the bound now will meet it at the end, and of the pairs that do not, the one with the
 * largest distance decides the verdict. The others are kept as estimates, only to be counted.
 */
#ifndef FPCMP_NORM_H
#define FPCMP_NORM_H

#include "judge.h"

enum {
    FPCMP_MAX_WAITING = 65536
};

/* Ready when zeroed. */
struct fpcmp_norm {
    struct fpcmp_estimate scale_estimate, largest_estimate;
    struct fpcmp_term largest[2]; /* the largest waiting distance, in `sides` */
    size_t waiting_count;
    bool has_largest;
    bool overflowed; /* some distances are missing from `waiting` */
    struct fpcmp_decimal scale, sides[2];
    struct fpcmp_estimate *waiting; /* owned; room for FPCMP_MAX_WAITING, once one waits */
};

void fpcmp_norm_free(struct fpcmp_norm *norm);

/* Lets a judged pair's reference raise the scale. */
void fpcmp_norm_observe(struct fpcmp_norm *norm, struct fpcmp_judge *judge,
                        struct fpcmp_pair *pair);

/* Takes a finite pair that missed the other bounds. Returns true if it now decides the verdict. */
bool fpcmp_norm_defer(struct fpcmp_norm *norm, struct fpcmp_judge *judge, struct fpcmp_pair *pair);

/* At the end of the reference, counts the deferred pairs that fail. It is 0 only if none does. */
uint64_t fpcmp_norm_count_failures(struct fpcmp_norm *norm, struct fpcmp_judge *judge);

/* The distance that the bound allows so far. */
struct fpcmp_estimate fpcmp_norm_allowance(const struct fpcmp_norm *norm,
                                           const struct fpcmp_judge *judge);

#endif
