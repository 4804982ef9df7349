/* The operations of generated functions. Each has one result that C and IEEE 754 fix. */
#ifndef HUNT_OPERATIONS_H
#define HUNT_OPERATIONS_H

#include "hunt/value.h"

/* clang-format off */
enum operation {
    OP_LOAD, OP_CONSTANT, OP_COUNTER,
    OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_NEG, OP_FABS, OP_SQRT, OP_FMA,
    OP_COPYSIGN, OP_FMIN, OP_FMAX, OP_FDIM, OP_FMOD, OP_REMAINDER, OP_LDEXP,
    OP_FLOOR, OP_CEIL, OP_TRUNC, OP_ROUND, OP_RINT, OP_NEARBYINT,
    OP_LRINT, OP_LROUND, OP_LLRINT, OP_LLROUND, OP_CAST, OP_BITS,
    OP_LT, OP_LE, OP_GT, OP_GE, OP_EQ, OP_NE,
    OP_ISLESS, OP_ISGREATEREQUAL, OP_ISLESSGREATER, OP_ISUNORDERED,
    OP_ISNAN, OP_ISINF, OP_ISFINITE, OP_ISNORMAL, OP_ISSUBNORMAL, OP_SIGNBIT,
    OP_NOT, OP_AND, OP_OR, OP_XOR, OP_SELECT,
    OP_CONJ, OP_CREAL, OP_CIMAG, OP_SCALE,
    OP_COUNT
};
/* clang-format on */

/* Bits. */
enum operation_trait {
    IS_INFIX = 1,      /* it needs parentheses as an operand */
    IS_CALL = 2,       /* to libm, unless the compiler does it by itself */
    COMMUTES = 4,      /* its first two operands do */
    APPROXIMATED = 8,  /* fast-math may estimate it, whatever the operands */
    READS_SIGN = 16,   /* of its last operand, even if that is a zero or a NaN */
    NOT_FOR_HALF = 32, /* C has it only for wider types, where it means something else */
    ABSORBS = 64       /* under contraction, an operand that was not rounded can change its value */
};

/* Bits: the outcomes of a comparison, or the kinds of value, for which a test is true. */
enum truth {
    IF_LESS = 1,
    IF_EQUAL = 2,
    IF_GREATER = 4,
    IF_UNORDERED = 8,
    IF_ZERO = 16,
    IF_SUBNORMAL = 32,
    IF_NORMAL = 64,
    IF_INFINITE = 128,
    IF_NAN = 256,
    IF_NEGATIVE = 512
};

struct operation_row {
    const char *name;
    const char *family; /* the name that it shares with its like, when findings are grouped */
    /* $0 to $2 are the operands, $T the result's type, $S the first operand's, and $f the suffix of
     * libm's function for that. */
    const char *spelling;
    int arity;
    unsigned traits;
    unsigned truth; /* for a test, whose result is an int */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
};

extern const struct operation_row OPERATIONS[OP_COUNT];

struct operand {
    const struct format *format;
    struct value value;
};

/* The result before it is rounded to `format`. Not for leaves, selects or complex numbers. */
void operation_compute(enum operation operation, const struct operand *operands,
                       const struct format *format, mpfr_ptr result);

#endif
