#include "hunt/operations.h"

static int scale_by_power(mpfr_ptr result, mpfr_srcptr number, mpfr_srcptr power, mpfr_rnd_t mode)
{
    const long beyond_any_format = 40000;
    long exponent = mpfr_get_si(power, MPFR_RNDZ);
    exponent = exponent > beyond_any_format ? beyond_any_format : exponent;
    exponent = exponent < -beyond_any_format ? -beyond_any_format : exponent;
    return mpfr_mul_2si(result, number, exponent, mode);
}

/* clang-format off */
const struct operation_row OPERATIONS[OP_COUNT] = {
    [OP_LOAD] = {.name = "x", "x"},
    [OP_CONSTANT] = {.name = "c", "x"},
    [OP_COUNTER] = {.name = "i", "x"},

    [OP_ADD] = {"add", "add", "$0 + $1", 2, IS_INFIX | COMMUTES | ABSORBS, .binary = mpfr_add},
    [OP_SUB] = {"sub", "add", "$0 - $1", 2, IS_INFIX | ABSORBS, .binary = mpfr_sub},
    [OP_MUL] = {"mul", "mul", "$0 * $1", 2, IS_INFIX | COMMUTES, .binary = mpfr_mul},
    [OP_DIV] = {"div", "div", "$0 / $1", 2, IS_INFIX | APPROXIMATED, .binary = mpfr_div},
    [OP_NEG] = {"neg", "neg", "-$0", 1, IS_INFIX, .unary = mpfr_neg},
    [OP_FABS] = {"fabs", "fabs", "fabs$f($0)", 1, IS_CALL, .unary = mpfr_abs},
    [OP_SQRT] = {"sqrt", "sqrt", "sqrt$f($0)", 1, IS_CALL | APPROXIMATED, .unary = mpfr_sqrt},
    [OP_FMA] = {"fma", "fma", "fma$f($0, $1, $2)", 3, .traits = IS_CALL | COMMUTES | ABSORBS},

    [OP_COPYSIGN] = {"copysign", "copysign", "copysign$f($0, $1)", 2, IS_CALL | READS_SIGN, .binary = mpfr_copysign},
    [OP_FMIN] = {"fmin", "extreme", "fmin$f($0, $1)", 2, IS_CALL | COMMUTES, .binary = mpfr_min},
    [OP_FMAX] = {"fmax", "extreme", "fmax$f($0, $1)", 2, IS_CALL | COMMUTES, .binary = mpfr_max},
    [OP_FDIM] = {"fdim", "fdim", "fdim$f($0, $1)", 2, IS_CALL, .binary = mpfr_dim},
    [OP_FMOD] = {"fmod", "fmod", "fmod$f($0, $1)", 2, IS_CALL | APPROXIMATED, .binary = mpfr_fmod},
    [OP_REMAINDER] = {"remainder", "remainder", "remainder$f($0, $1)", 2, IS_CALL | APPROXIMATED, .binary = mpfr_remainder},
    [OP_LDEXP] = {"ldexp", "ldexp", "ldexp$f($0, $1)", 2, IS_CALL | APPROXIMATED, .binary = scale_by_power},

    [OP_FLOOR] = {"floor", "whole", "floor$f($0)", 1, IS_CALL, .unary = mpfr_rint_floor},
    [OP_CEIL] = {"ceil", "whole", "ceil$f($0)", 1, IS_CALL, .unary = mpfr_rint_ceil},
    [OP_TRUNC] = {"trunc", "whole", "trunc$f($0)", 1, IS_CALL, .unary = mpfr_rint_trunc},
    [OP_ROUND] = {"round", "whole", "round$f($0)", 1, IS_CALL, .unary = mpfr_rint_round},
    [OP_RINT] = {"rint", "whole", "rint$f($0)", 1, IS_CALL, .unary = mpfr_rint_roundeven},
    [OP_NEARBYINT] = {"nearbyint", "whole", "nearbyint$f($0)", 1, IS_CALL, .unary = mpfr_rint_roundeven},

    [OP_LRINT] = {"lrint", "lrint", "(int)lrint$f($0)", 1, IS_CALL, .unary = mpfr_rint_roundeven},
    [OP_LROUND] = {"lround", "lround", "(int)lround$f($0)", 1, IS_CALL, .unary = mpfr_rint_round},
    [OP_LLRINT] = {"llrint", "lrint", "llrint$f($0)", 1, IS_CALL, .unary = mpfr_rint_roundeven},
    [OP_LLROUND] = {"llround", "lround", "llround$f($0)", 1, IS_CALL, .unary = mpfr_rint_round},
    [OP_CAST] = {"cast", "cast", "($T)$0", 1, ABSORBS, .unary = mpfr_set},
    [OP_BITS] = {"bits", "bits", "(union { $S from; $T to; }){$0}.to", 1, .traits = READS_SIGN},

    [OP_LT] = {"lt", "compare", "$0 < $1", 2, IS_INFIX, .truth = IF_LESS},
    [OP_LE] = {"le", "compare", "$0 <= $1", 2, IS_INFIX, .truth = IF_LESS | IF_EQUAL},
    [OP_GT] = {"gt", "compare", "$0 > $1", 2, IS_INFIX, .truth = IF_GREATER},
    [OP_GE] = {"ge", "compare", "$0 >= $1", 2, IS_INFIX, .truth = IF_GREATER | IF_EQUAL},
    [OP_EQ] = {"eq", "compare", "$0 == $1", 2, IS_INFIX, .truth = IF_EQUAL},
    [OP_NE] = {"ne", "compare", "$0 != $1", 2, IS_INFIX, .truth = IF_LESS | IF_GREATER | IF_UNORDERED},
    [OP_ISLESS] = {"isless", "compare", "isless($0, $1)", 2, NOT_FOR_HALF, .truth = IF_LESS},
    [OP_ISGREATEREQUAL] = {"isgreaterequal", "compare", "isgreaterequal($0, $1)", 2, NOT_FOR_HALF, .truth = IF_GREATER | IF_EQUAL},
    [OP_ISLESSGREATER] = {"islessgreater", "compare", "islessgreater($0, $1)", 2, NOT_FOR_HALF, .truth = IF_LESS | IF_GREATER},
    [OP_ISUNORDERED] = {"isunordered", "compare", "isunordered($0, $1)", 2, NOT_FOR_HALF, .truth = IF_UNORDERED},

    [OP_ISNAN] = {"isnan", "classify", "!!isnan($0)", 1, NOT_FOR_HALF, .truth = IF_NAN},
    [OP_ISINF] = {"isinf", "classify", "!!isinf($0)", 1, NOT_FOR_HALF, .truth = IF_INFINITE},
    [OP_ISFINITE] = {"isfinite", "classify", "!!isfinite($0)", 1, NOT_FOR_HALF, .truth = IF_ZERO | IF_SUBNORMAL | IF_NORMAL},
    [OP_ISNORMAL] = {"isnormal", "classify", "!!isnormal($0)", 1, NOT_FOR_HALF, .truth = IF_NORMAL},
    [OP_ISSUBNORMAL] = {"issubnormal", "classify", "(fpclassify($0) == FP_SUBNORMAL)", 1, NOT_FOR_HALF, .truth = IF_SUBNORMAL},
    [OP_SIGNBIT] = {"signbit", "signbit", "!!signbit($0)", 1, NOT_FOR_HALF | READS_SIGN, .truth = IF_NEGATIVE},

    [OP_NOT] = {"not", "not", "!$0", 1, .truth = IF_ZERO},
    [OP_AND] = {"and", "logic", "$0 & $1", 2, .traits = IS_INFIX | COMMUTES},
    [OP_OR] = {"or", "logic", "$0 | $1", 2, .traits = IS_INFIX | COMMUTES},
    [OP_XOR] = {"xor", "logic", "$0 ^ $1", 2, .traits = IS_INFIX | COMMUTES},
    [OP_SELECT] = {"select", "select", "$0 ? $1 : $2", 3, .traits = IS_INFIX},

    [OP_CONJ] = {"conj", "conj", "conj$f($0)", 1, .traits = IS_CALL},
    [OP_CREAL] = {"creal", "part", "creal$f($0)", 1, .traits = IS_CALL},
    [OP_CIMAG] = {"cimag", "part", "cimag$f($0)", 1, .traits = IS_CALL},
    [OP_SCALE] = {"scale", "mul", "$0 * $1", 2, .traits = IS_INFIX}, /* complex by real */
};
/* clang-format on */

static unsigned compare(mpfr_srcptr left, mpfr_srcptr right)
{
    return mpfr_unordered_p(left, right) ? IF_UNORDERED
           : mpfr_less_p(left, right)    ? IF_LESS
           : mpfr_equal_p(left, right)   ? IF_EQUAL
                                         : IF_GREATER;
}

static unsigned classify(const struct operand *operand, mpfr_srcptr wide)
{
    unsigned kind = mpfr_nan_p(wide)                                      ? IF_NAN
                    : mpfr_inf_p(wide)                                    ? IF_INFINITE
                    : mpfr_zero_p(wide)                                   ? IF_ZERO
                    : value_is_subnormal(operand->format, operand->value) ? IF_SUBNORMAL
                                                                          : IF_NORMAL;
    return kind | (mpfr_signbit(wide) ? IF_NEGATIVE : 0);
}

static struct value combine_bits(enum operation operation, const struct operand *operands)
{
    uint64_t left = operands[0].value.low;
    uint64_t right = operation == OP_BITS ? 0 : operands[1].value.low;
    return (struct value){operation == OP_AND  ? left & right
                          : operation == OP_OR ? left | right
                                               : left ^ right,
                          0};
}

void operation_compute(enum operation operation, const struct operand *operands,
                       const struct format *format, mpfr_ptr result)
{
    const struct operation_row *row = &OPERATIONS[operation];
    WIDE(first);
    WIDE(second);
    WIDE(third);
    mpfr_ptr wide[] = {first, second, third};
    for (int i = 0; i < row->arity && i < (int)COUNT_OF(wide); i++)
        value_load(wide[i], operands[i].format, operands[i].value);

    if (row->truth) {
        unsigned outcome = row->arity == 2 ? compare(first, second) : classify(operands, first);
        mpfr_set_ui(result, (outcome & row->truth) != 0, MPFR_RNDN);
    } else if (row->unary) {
        wide_round_to_odd(result, row->unary(result, first, MPFR_RNDZ));
    } else if (row->binary) {
        wide_round_to_odd(result, row->binary(result, first, second, MPFR_RNDZ));
    } else if (operation == OP_FMA) {
        wide_round_to_odd(result, mpfr_fma(result, first, second, third, MPFR_RNDZ));
    } else {
        value_load(result, format, combine_bits(operation, operands));
    }
}
