/* Powers of ten, and magnitudes known to about 15 digits over any range of exponents. */
#ifndef FPCMP_ESTIMATE_H
#define FPCMP_ESTIMATE_H

#include <stdint.h>

/* Estimates that agree this closely decide nothing. It is a thousand times their rounding error. */
#define FPCMP_MARGIN 1e-12

enum {
    FPCMP_MIN_POWER = -343,
    FPCMP_MAX_POWER = 308,
    FPCMP_MAX_DOUBLE_POWER = 300
};

/* The mantissa is 0, or between 1 and 1e60 in size. */
struct fpcmp_estimate {
    double mantissa;
    int64_t exponent; /* of ten */
};

/* A power of ten is `bits` times 2 to the `exponent`: top bit set, and rounded down. */
struct fpcmp_power {
    uint64_t bits;
    int exponent;
};

struct fpcmp_powers {
    struct fpcmp_power binary[FPCMP_MAX_POWER - FPCMP_MIN_POWER + 1];
    /* A power is nearby * (1 + correction), to about 90 bits. */
    double nearby[2 * FPCMP_MAX_DOUBLE_POWER + 1], correction[2 * FPCMP_MAX_DOUBLE_POWER + 1];
};

void fpcmp_powers_init(struct fpcmp_powers *powers);

/* For exponents within ±FPCMP_MAX_DOUBLE_POWER. */
static inline double fpcmp_power_of_ten(const struct fpcmp_powers *powers, int64_t exponent)
{
    return powers->nearby[exponent + FPCMP_MAX_DOUBLE_POWER];
}

static inline struct fpcmp_estimate fpcmp_estimate_product(struct fpcmp_estimate left,
                                                           struct fpcmp_estimate right)
{
    struct fpcmp_estimate product = {left.mantissa * right.mantissa,
                                     left.exponent + right.exponent};
    return product;
}

/* Out of range gives 0 or infinity. */
double fpcmp_estimate_value(const struct fpcmp_powers *powers, struct fpcmp_estimate estimate);

/* Zero over anything is 0, and anything else over zero is infinite. */
double fpcmp_estimate_ratio(const struct fpcmp_powers *powers, struct fpcmp_estimate numerator,
                            struct fpcmp_estimate denominator);

#endif
