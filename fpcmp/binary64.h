/* Rounds to the nearest binary64, ties to even, in integers: no locale or rounding mode applies. */
#ifndef FPCMP_BINARY64_H
#define FPCMP_BINARY64_H

#include "decimal.h"

#define FPCMP_INFINITY_BITS UINT64_C(0x7ff0000000000000)

struct fpcmp_rounder {
    struct fpcmp_powers powers; /* the owner initialises these */
    struct fpcmp_decimal value, midpoint;
};

/* Returns the bits of the magnitude of a number that is not a NaN and is within the limits. */
uint64_t fpcmp_round_to_binary64(struct fpcmp_rounder *rounder, const struct fpcmp_number *number);

#endif
