#include "norm.h"

#include <stdlib.h>

void fpcmp_norm_free(struct fpcmp_norm *norm)
{
    free(norm->waiting);
}

void fpcmp_norm_observe(struct fpcmp_norm *norm, struct fpcmp_judge *judge, struct fpcmp_pair *pair)
{
    /* A number whose exponent is near the cap has no known size. Leaving it out is the safe side.
     */
    if (!fpcmp_number_is_finite(&pair->reference) ||
        !fpcmp_number_exponent_within(&pair->reference, FPCMP_EXPONENT_CAP / 10))
        return;
    if (pair->finite && fpcmp_estimate_ratio(&judge->rounder.powers, pair->reference_size,
                                             norm->scale_estimate) < 1 - FPCMP_MARGIN)
        return;
    if (!pair->loaded)
        fpcmp_decimal_from_number(&judge->reference, &pair->reference);
    if (fpcmp_decimal_compare(&judge->reference, &norm->scale) > 0) {
        const struct fpcmp_term term = {&norm->scale, false};
        fpcmp_decimal_copy(&norm->scale, &judge->reference);
        norm->scale_estimate = fpcmp_decimal_sum(&term, 1);
    }
}

struct fpcmp_estimate fpcmp_norm_allowance(const struct fpcmp_norm *norm,
                                           const struct fpcmp_judge *judge)
{
    return fpcmp_estimate_product(judge->bound[FPCMP_NORM].estimate, norm->scale_estimate);
}

static double over_allowance(const struct fpcmp_norm *norm, const struct fpcmp_judge *judge,
                             struct fpcmp_estimate distance)
{
    return fpcmp_estimate_ratio(&judge->rounder.powers, distance,
                                fpcmp_norm_allowance(norm, judge));
}

static void keep_failing(struct fpcmp_norm *norm, const struct fpcmp_judge *judge)
{
    size_t kept = 0;
    for (size_t i = 0; i < norm->waiting_count; i++) {
        if (over_allowance(norm, judge, norm->waiting[i]) > 1 + FPCMP_MARGIN)
            norm->waiting[kept++] = norm->waiting[i];
    }
    norm->waiting_count = kept;
}

static void add_waiting(struct fpcmp_norm *norm, const struct fpcmp_judge *judge,
                        struct fpcmp_estimate distance)
{
    if (!norm->waiting)
        norm->waiting = malloc(FPCMP_MAX_WAITING * sizeof *norm->waiting);
    /* The verdict does not need the list, so short memory costs only the exact count. */
    if (!norm->waiting) {
        norm->overflowed = true;
        return;
    }
    if (norm->waiting_count == FPCMP_MAX_WAITING && !norm->overflowed) {
        keep_failing(norm, judge);
        /* Sifting again and again for little room would take quadratic time. */
        norm->overflowed = norm->waiting_count > FPCMP_MAX_WAITING - FPCMP_MAX_WAITING / 8;
    }
    if (norm->waiting_count < FPCMP_MAX_WAITING)
        norm->waiting[norm->waiting_count++] = distance;
}

static bool exceeds_largest(const struct fpcmp_norm *norm, const struct fpcmp_term distance[2])
{
    const struct fpcmp_term excess[] = {
        distance[0],
        distance[1],
        {norm->largest[0].magnitude, !norm->largest[0].negative},
        {norm->largest[1].magnitude, !norm->largest[1].negative},
    };
    return fpcmp_decimal_sum(excess, 4).mantissa > 0;
}

bool fpcmp_norm_defer(struct fpcmp_norm *norm, struct fpcmp_judge *judge, struct fpcmp_pair *pair)
{
    if (over_allowance(norm, judge, pair->distance) < 1 - FPCMP_MARGIN)
        return false;
    add_waiting(norm, judge, pair->distance);
    if (fpcmp_estimate_ratio(&judge->rounder.powers, pair->distance, norm->largest_estimate) <
        1 - FPCMP_MARGIN)
        return false;

    struct fpcmp_term distance[2];
    fpcmp_judge_distance(judge, pair, distance);
    if (norm->has_largest && !exceeds_largest(norm, distance))
        return false;
    for (int i = 0; i < 2; i++) {
        fpcmp_decimal_copy(&norm->sides[i], distance[i].magnitude);
        norm->largest[i].magnitude = &norm->sides[i];
        norm->largest[i].negative = distance[i].negative;
    }
    norm->largest_estimate = pair->distance;
    norm->has_largest = true;
    return true;
}

uint64_t fpcmp_norm_count_failures(struct fpcmp_norm *norm, struct fpcmp_judge *judge)
{
    if (!norm->has_largest ||
        fpcmp_judge_within(judge, norm->largest, &judge->bound[FPCMP_NORM], &norm->scale))
        return 0;
    keep_failing(norm, judge);
    return norm->waiting_count > 0 ? norm->waiting_count : 1;
}
