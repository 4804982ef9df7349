/*
 * Operands that random inputs never reach, built from their bits: significands with long runs of
 * ones and zeros, where carries and sticky bits go wrong.
 */
#ifndef OPERANDS_H
#define OPERANDS_H

#include <stddef.h>
#include <stdint.h>

enum {
    PATTERN_KINDS = 7
};

/* A fraction of `width` bits. The kind chooses its shape, and the seed its details. */
static inline uint64_t pattern(size_t kind, size_t seed, unsigned width)
{
    uint64_t ones = ((uint64_t)1 << width) - 1;
    uint64_t noise = ((uint64_t)seed + 1) * 0x9e3779b97f4a7c15u;
    unsigned shift = (unsigned)(noise >> 40) % width;

    switch (kind % PATTERN_KINDS) {
    case 0: /* just above a power of two */
        return (noise >> 20) & (ones >> (2 * width / 3));
    case 1:
        return (noise >> 6) & ones;
    case 2: /* just below a power of two */
        return ones ^ ((noise >> 20) & (ones >> (2 * width / 3)));
    case 3:
        return 0;
    case 4:
        return ones >> shift;
    case 5:
        return ones & (ones << shift);
    default:
        return (uint64_t)1 << shift;
    }
}

/* The exponent is biased: 0 gives a subnormal number or zero. */
static inline double make_double(int negative, unsigned exponent, uint64_t fraction)
{
    union {
        uint64_t bits;
        double value;
    } number = {(uint64_t)(negative != 0) << 63 | (uint64_t)exponent << 52 | fraction};
    return number.value;
}

static inline float make_float(int negative, unsigned exponent, uint64_t fraction)
{
    union {
        uint32_t bits;
        float value;
    } number = {(uint32_t)(negative != 0) << 31 | (uint32_t)exponent << 23 | (uint32_t)fraction};
    return number.value;
}

#endif
