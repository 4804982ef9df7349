/* Exact decimal magnitudes. Sums are never written out, so 1e999999 - 1 costs no more than 2 - 1.
 */
#ifndef FPCMP_DECIMAL_H
#define FPCMP_DECIMAL_H

#include "estimate.h"
#include "number.h"

enum {
    FPCMP_LIMB_DIGITS = 9,
    FPCMP_LIMB_BASE = 1000000000,
    /* The longest number within the limits is hex: 2^32768 * 5^65536 takes 6187 limbs. */
    FPCMP_MAX_LIMBS = 2 * 6200
};

struct fpcmp_decimal {
    int count;                      /* 0 for zero; the top limb is never 0 */
    int64_t position;               /* limb[0] counts FPCMP_LIMB_BASE to this power */
    uint32_t limb[FPCMP_MAX_LIMBS]; /* least significant first; room for one product */
};

struct fpcmp_term {
    const struct fpcmp_decimal *magnitude;
    bool negative;
};

/* Takes the magnitude of a finite number that is within the limits. */
void fpcmp_decimal_from_number(struct fpcmp_decimal *decimal, const struct fpcmp_number *number);

/* `integer` times 2 to the `exponent`. */
void fpcmp_decimal_from_binary(struct fpcmp_decimal *decimal, uint64_t integer, int exponent);

void fpcmp_decimal_copy(struct fpcmp_decimal *copy, const struct fpcmp_decimal *decimal);

/* Neither factor may itself be a product. */
void fpcmp_decimal_multiply(struct fpcmp_decimal *product, const struct fpcmp_decimal *left,
                            const struct fpcmp_decimal *right);

/* Estimates a sum of a few terms. Its sign is exact, and it is 0 only if the sum is. */
struct fpcmp_estimate fpcmp_decimal_sum(const struct fpcmp_term *terms, int count);

/* Returns the sign of left - right. */
int fpcmp_decimal_compare(const struct fpcmp_decimal *left, const struct fpcmp_decimal *right);

/* Returns up to 19 leading digits, to be multiplied by ten to the *exponent. */
uint64_t fpcmp_decimal_head(const struct fpcmp_decimal *decimal, int64_t *exponent);

/* Rounds down, and stops at UINT64_MAX. */
uint64_t fpcmp_decimal_floor(const struct fpcmp_decimal *decimal);

#endif
