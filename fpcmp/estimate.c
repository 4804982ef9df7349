#include "estimate.h"

#include <math.h>
#include <string.h>

enum {
    WORDS = 5 /* a carry word, then 128 bits: 64 to keep and 64 to absorb the truncations */
};

/* A binary floating-point number, most significant word first. */
struct wide {
    uint32_t word[WORDS];
    int exponent; /* of the last bit of word[2] */
};

static void multiply(struct wide *wide, uint32_t factor)
{
    uint64_t carry = 0;
    for (int i = WORDS - 1; i >= 0; i--) {
        carry += (uint64_t)wide->word[i] * factor;
        wide->word[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

static void divide(struct wide *wide, uint32_t divisor)
{
    uint64_t rest = 0;
    for (int i = 0; i < WORDS; i++) {
        rest = rest << 32 | wide->word[i];
        wide->word[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
}

static void store_power(struct fpcmp_powers *powers, int power, struct wide *wide)
{
    int excess = 0;
    while (wide->word[0] >> excess)
        excess++;
    divide(wide, UINT32_C(1) << excess);
    wide->exponent += excess;
    struct fpcmp_power *entry = &powers->binary[power - FPCMP_MIN_POWER];
    entry->bits = (uint64_t)wide->word[1] << 32 | wide->word[2];
    entry->exponent = wide->exponent;
    if (power < -FPCMP_MAX_DOUBLE_POWER || power > FPCMP_MAX_DOUBLE_POWER)
        return;

    /* The leading bit of the significand adds one to the exponent field. */
    uint64_t significand = ((entry->bits >> 10) + 1) >> 1;
    uint64_t bits = ((uint64_t)(entry->exponent + 63 + 1022) << 52) + significand;
    memcpy(&powers->nearby[power + FPCMP_MAX_DOUBLE_POWER], &bits, sizeof bits);
    double rest =
        (double)(entry->bits & 0x7ff) - (entry->bits & 0x400 ? 0x800 : 0) + wide->word[3] * 0x1p-32;
    powers->correction[power + FPCMP_MAX_DOUBLE_POWER] = rest * 0x1p-11 / (double)significand;
}

void fpcmp_powers_init(struct fpcmp_powers *powers)
{
    const struct wide one = {{0, UINT32_C(0x80000000), 0, 0, 0}, -63};
    struct wide wide = one;
    for (int power = 0; power <= FPCMP_MAX_POWER; power++) {
        store_power(powers, power, &wide);
        multiply(&wide, 10);
    }
    wide = one;
    for (int power = -1; power >= FPCMP_MIN_POWER; power--) {
        multiply(&wide, 16);
        divide(&wide, 10);
        wide.exponent -= 4;
        store_power(powers, power, &wide);
    }
}

double fpcmp_estimate_value(const struct fpcmp_powers *powers, struct fpcmp_estimate estimate)
{
    const int64_t most = FPCMP_MAX_DOUBLE_POWER;
    if (estimate.exponent >= -most && estimate.exponent <= most)
        return estimate.mantissa * fpcmp_power_of_ten(powers, estimate.exponent);
    if (estimate.mantissa == 0 || estimate.exponent < -2 * most)
        return 0;
    if (estimate.exponent > 2 * most)
        return INFINITY;
    int64_t half = estimate.exponent / 2;
    return estimate.mantissa * fpcmp_power_of_ten(powers, half) *
           fpcmp_power_of_ten(powers, estimate.exponent - half);
}

double fpcmp_estimate_ratio(const struct fpcmp_powers *powers, struct fpcmp_estimate numerator,
                            struct fpcmp_estimate denominator)
{
    if (denominator.mantissa == 0)
        return numerator.mantissa == 0 ? 0 : INFINITY;
    struct fpcmp_estimate ratio = {numerator.mantissa / denominator.mantissa,
                                   numerator.exponent - denominator.exponent};
    return fpcmp_estimate_value(powers, ratio);
}
