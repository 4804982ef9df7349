/*
 * Values of every type are unpacked and subtracted in integers, so the processor needs no type but
 * double. Structs are filled field by field, because a copy may become a call to memcpy.
 */
#include "fpcmp_value.h"

#define F64_INFINITY UINT64_C(0x7ff0000000000000)
#define F64_HIDDEN_BIT (UINT64_C(1) << 52)
#define TOP_BIT (UINT64_C(1) << 63)

#ifdef __GNUC__
#define ANY_TYPE __attribute__((may_alias))
#else
#define ANY_TYPE
#endif

typedef uint16_t ANY_TYPE stored_16;
typedef uint32_t ANY_TYPE stored_32;
typedef uint64_t ANY_TYPE stored_64;

const struct fpcmp_type_facts fpcmp_types[FPCMP_TYPES] = {
    [FPCMP_F64] = {"f64", 8, 11, 52},
    [FPCMP_F32] = {"f32", 4, 8, 23},
    [FPCMP_F16] = {"f16", 2, 5, 10},
    [FPCMP_BF16] = {"bf16", 2, 8, 7},
    [FPCMP_F128] = {"f128", 16, 15, 112},
    [FPCMP_F80] = {"f80", 16, 15, 63},
    [FPCMP_F80_IN_12] = {"f80", 12, 15, 63},
    [FPCMP_F64_PAIR] = {"double-double", 16, 11, 105},
    [FPCMP_I8] = {"i8", 1, 0, 7},
    [FPCMP_I16] = {"i16", 2, 0, 15},
    [FPCMP_I32] = {"i32", 4, 0, 31},
    [FPCMP_I64] = {"i64", 8, 0, 63},
    [FPCMP_U8] = {"u8", 1, 0, 8},
    [FPCMP_U16] = {"u16", 2, 0, 16},
    [FPCMP_U32] = {"u32", 4, 0, 32},
    [FPCMP_U64] = {"u64", 8, 0, 64},
};

union pun {
    double f64;
    uint64_t u64;
    unsigned char first_byte;
};

static double f64_from_bits(uint64_t bits)
{
    union pun pun;
    pun.u64 = bits;
    return pun.f64;
}

static uint64_t f64_to_bits(double value)
{
    union pun pun;
    pun.f64 = value;
    return pun.u64;
}

static bool is_x87(enum fpcmp_type type)
{
    return type == FPCMP_F80 || type == FPCMP_F80_IN_12;
}

void fpcmp_load_bits(enum fpcmp_type type, const void *array, size_t index, uint64_t *low,
                     uint64_t *high)
{
    size_t size = fpcmp_types[type].size;
    const void *element = (const unsigned char *)array + index * size;
    *high = 0;
    if (size == 8) {
        *low = *(const stored_64 *)element;
    } else if (size == 4) {
        *low = *(const stored_32 *)element;
    } else if (size < 4) {
        *low = size == 2 ? *(const stored_16 *)element : *(const unsigned char *)element;
    } else if (is_x87(type)) {
        *low = ((const stored_32 *)element)[0] | (uint64_t)((const stored_32 *)element)[1] << 32;
        *high = ((const stored_16 *)element)[4];
    } else {
        union pun one;
        one.u64 = 1;
        bool low_is_first = type == FPCMP_F128 && one.first_byte;
        *low = ((const stored_64 *)element)[!low_is_first];
        *high = ((const stored_64 *)element)[low_is_first];
    }
}

static void set_real(struct fpcmp_real *real, uint64_t high, uint64_t low, int exponent,
                     bool negative)
{
    real->high = high;
    real->low = low;
    real->exponent = exponent;
    real->negative = negative;
    real->is_infinite = real->is_nan = false;
}

/* The lowest bit then also says whether anything was shifted out. */
static void shift_right(struct fpcmp_real *real, int count)
{
    bool lost = false;
    real->exponent += count;
    for (; count >= 64 && (real->high | real->low); count -= 64) {
        lost = lost || real->low;
        real->low = real->high;
        real->high = 0;
    }
    if (count > 0 && count < 64) {
        lost = lost || real->low << (64 - count);
        real->low = real->low >> count | real->high << (64 - count);
        real->high >>= count;
    }
    real->low |= lost;
}

/* Of a word that is not 0. */
static int leading_zeros(uint64_t word)
{
#ifdef __GNUC__
    return __builtin_clzll(word);
#else
    int count = 0;
    for (; !(word & TOP_BIT); word <<= 1)
        count++;
    return count;
#endif
}

static void normalize(struct fpcmp_real *real)
{
    if (!real->high) {
        real->high = real->low;
        real->low = 0;
        real->exponent -= 64;
    }
    if (real->high & TOP_BIT)
        shift_right(real, 1);
    int count = real->high ? leading_zeros(real->high) - 1 : 63;
    if (count > 0) {
        real->high = real->high << count | real->low >> (64 - count);
        real->low <<= count;
        real->exponent -= count;
    }
}

static bool exceeds(const struct fpcmp_real *left, const struct fpcmp_real *right)
{
    if (left->high && right->high && left->exponent != right->exponent)
        return left->exponent > right->exponent;
    return left->high != right->high ? left->high > right->high : left->low > right->low;
}

/* Exact where they cancel, and otherwise good to 125 bits. `sum` may be one of the terms. */
static void add(struct fpcmp_real *sum, const struct fpcmp_real *left,
                const struct fpcmp_real *right)
{
    const struct fpcmp_real *larger = exceeds(right, left) ? right : left;
    const struct fpcmp_real *other = larger == left ? right : left;
    struct fpcmp_real term;
    set_real(&term, other->high, other->low, other->exponent, other->negative);
    shift_right(&term, larger->exponent - term.exponent);

    bool adds = larger->negative == term.negative;
    uint64_t low = adds ? larger->low + term.low : larger->low - term.low;
    uint64_t high = adds ? larger->high + term.high + (low < term.low)
                         : larger->high - term.high - (larger->low < term.low);
    set_real(sum, high, low, larger->exponent, larger->negative);
    normalize(sum);
}

/* Gives an integer that counts the type's steps from zero, with the value's sign. */
static void unpack_steps(enum fpcmp_type type, uint64_t low, uint64_t high,
                         struct fpcmp_real *steps)
{
    const struct fpcmp_type_facts *facts = &fpcmp_types[type];
    int sign_bit = facts->exponent_bits + facts->fraction_bits;
    if (is_x87(type)) {
        low = (low & ~TOP_BIT) | high << 63;
        high >>= 1;
    }
    uint64_t sign = sign_bit < 8 * facts->size ? UINT64_C(1) << sign_bit % 64 : 0;
    if (sign_bit >= 64)
        set_real(steps, high & ~sign, low, 0, high & sign);
    else if (facts->exponent_bits || !(low & sign))
        set_real(steps, 0, low & ~sign, 0, low & sign);
    else
        set_real(steps, 0, sign - (low & ~sign), 0, true);
}

static void unpack_single(enum fpcmp_type type, uint64_t low, uint64_t high,
                          struct fpcmp_real *real)
{
    const struct fpcmp_type_facts *facts = &fpcmp_types[type];
    unpack_steps(type, low, high, real);
    if (facts->exponent_bits) {
        int point = facts->fraction_bits % 64, most = (1 << facts->exponent_bits) - 1;
        uint64_t *top = facts->fraction_bits < 64 ? &real->low : &real->high;
        int biased = is_x87(type) ? (int)high & most : (int)(*top >> point);
        *top &= (UINT64_C(1) << point) - 1;
        if (top == &real->low)
            real->high = 0;
        /* The x87 stores the leading bit, and refuses a number in which that is missing. */
        real->is_nan = (biased == most && (real->high | real->low)) ||
                       (is_x87(type) && biased && !(low & TOP_BIT));
        real->is_infinite = biased == most && !real->is_nan;
        if (biased || (is_x87(type) && low & TOP_BIT))
            *top |= UINT64_C(1) << point;
        real->exponent = (biased ? biased : 1) - most / 2 - facts->fraction_bits;
    }
    normalize(real);
}

static bool is_finite(const struct fpcmp_real *real)
{
    return !real->is_infinite && !real->is_nan;
}

void fpcmp_unpack(enum fpcmp_type type, uint64_t low, uint64_t high, struct fpcmp_real *real)
{
    if (type != FPCMP_F64_PAIR) {
        unpack_single(type, low, high, real);
        return;
    }
    struct fpcmp_real rest;
    unpack_single(FPCMP_F64, high, 0, real);
    unpack_single(FPCMP_F64, low, 0, &rest);
    if (is_finite(real) && is_finite(&rest))
        add(real, real, &rest);
    else
        real->is_nan = !real->is_infinite;
}

static double leading_bits(const struct fpcmp_real *real)
{
    return (double)(int64_t)(real->high | (real->low != 0));
}

double fpcmp_ratio(const struct fpcmp_real *numerator, const struct fpcmp_real *denominator)
{
    if (!numerator->high)
        return 0;
    if (denominator && !denominator->high)
        return f64_from_bits(F64_INFINITY);
    double leading = leading_bits(numerator);
    uint64_t bits = f64_to_bits(denominator ? leading / leading_bits(denominator) : leading);
    int biased =
        (int)(bits >> 52) + numerator->exponent - (denominator ? denominator->exponent : -64);
    bits &= F64_HIDDEN_BIT - 1;
    if (biased > 0)
        return f64_from_bits(biased < 2047 ? (uint64_t)biased << 52 | bits : F64_INFINITY);
    return f64_from_bits(biased < -52 ? 1 : (((bits | F64_HIDDEN_BIT) - 1) >> (1 - biased)) + 1);
}

bool fpcmp_raise_to(struct fpcmp_real *largest, const struct fpcmp_real *real)
{
    if (!is_finite(real) || !exceeds(real, largest))
        return false;
    set_real(largest, real->high, real->low, real->exponent, false);
    return true;
}

static void subtract(struct fpcmp_real *difference, const struct fpcmp_real *left,
                     struct fpcmp_real *right)
{
    right->negative = !right->negative;
    add(difference, left, right);
}

/* A double-double's parts may lie far apart, so each is taken from its like. */
static void subtract_pairs(const struct fpcmp_element *element, struct fpcmp_real *distance)
{
    struct fpcmp_real value, strict;
    unpack_single(FPCMP_F64, element->high_bits, 0, &value);
    unpack_single(FPCMP_F64, element->strict_high_bits, 0, &strict);
    subtract(distance, &value, &strict);
    unpack_single(FPCMP_F64, element->bits, 0, &value);
    unpack_single(FPCMP_F64, element->strict_bits, 0, &strict);
    subtract(&value, &value, &strict);
    add(distance, distance, &value);
}

static double count_steps(enum fpcmp_type type, const struct fpcmp_element *element)
{
    struct fpcmp_real steps, strict_steps;
    unpack_steps(type, element->bits, element->high_bits, &steps);
    unpack_steps(type, element->strict_bits, element->strict_high_bits, &strict_steps);
    normalize(&steps);
    normalize(&strict_steps);
    subtract(&steps, &steps, &strict_steps);
    return fpcmp_ratio(&steps, NULL);
}

/* Double-doubles are not evenly spaced. A step is taken as the last of 106 bits of strict's. */
static double count_pair_steps(const struct fpcmp_real *distance, const struct fpcmp_real *strict)
{
    const int least = -1074 - 126;
    int exponent = strict->exponent - fpcmp_types[FPCMP_F64_PAIR].fraction_bits;
    struct fpcmp_real step;
    set_real(&step, TOP_BIT / 2, 0, strict->high && exponent > least ? exponent : least, false);
    return fpcmp_ratio(distance, &step);
}

bool fpcmp_measure_element(enum fpcmp_type type, const struct fpcmp_real *scale,
                           struct fpcmp_element *element, struct fpcmp_real *distance)
{
    double *error = element->error;
    struct fpcmp_real value, strict;
    fpcmp_unpack(type, element->bits, element->high_bits, &value);
    fpcmp_unpack(type, element->strict_bits, element->strict_high_bits, &strict);
    if (!is_finite(&value) || !is_finite(&strict)) {
        /* An infinite double-double may hold anything in its second part. */
        bool same = value.is_infinite && strict.is_infinite && value.negative == strict.negative;
        for (int i = 0; i < FPCMP_MEASURES; i++)
            error[i] = f64_from_bits(F64_INFINITY);
        set_real(distance, 0, 0, 0, false);
        distance->is_infinite = true;
        return !same && !(value.is_nan && strict.is_nan);
    }
    if (type == FPCMP_F64_PAIR) {
        subtract_pairs(element, distance);
        error[FPCMP_ULP] = count_pair_steps(distance, &strict);
    } else {
        subtract(distance, &value, &strict);
        error[FPCMP_ULP] = count_steps(type, element);
    }
    error[FPCMP_ABS] = fpcmp_ratio(distance, NULL);
    error[FPCMP_REL] = fpcmp_ratio(distance, &strict);
    error[FPCMP_NORM] = fpcmp_ratio(distance, scale);
    return true;
}

void fpcmp_judge_element(const struct fpcmp_tolerance *tolerance, struct fpcmp_element *element)
{
    bool ranked = false;
    element->severity = element->error[FPCMP_ULP];
    element->failing = !tolerance || f64_to_bits(element->error[FPCMP_ABS]) != 0;
    for (int i = 0; tolerance && i < FPCMP_MEASURES; i++) {
        uint64_t bound = f64_to_bits(tolerance->bound[i]), error = f64_to_bits(element->error[i]);
        if (!tolerance->set[i] || bound == 0 || bound > F64_INFINITY || error == F64_INFINITY)
            continue;
        if (error <= bound)
            element->failing = false;
        double severity = element->error[i] / tolerance->bound[i];
        if (!ranked || severity < element->severity)
            element->severity = severity;
        ranked = true;
    }
}

/* Returns true if the element is the worst so far. */
static bool record(struct fpcmp_totals *totals, const struct fpcmp_element *element)
{
    struct fpcmp_element *worst = &totals->worst;
    bool worse = totals->differing == 0 ||
                 (element->failing == worst->failing ? element->severity > worst->severity
                                                     : element->failing);
    totals->differing++;
    totals->failing += element->failing;
    for (int i = 0; i < FPCMP_MEASURES; i++) {
        if (element->error[i] > totals->max_error[i])
            totals->max_error[i] = element->error[i];
        if (worse)
            worst->error[i] = element->error[i];
    }
    if (worse) {
        worst->index = element->index;
        worst->bits = element->bits;
        worst->strict_bits = element->strict_bits;
        worst->high_bits = element->high_bits;
        worst->strict_high_bits = element->strict_high_bits;
        worst->severity = element->severity;
        worst->failing = element->failing;
    }
    return worse;
}

static void find_scale(enum fpcmp_type type, const void *array, size_t count,
                       struct fpcmp_real *scale)
{
    set_real(scale, 0, 0, 0, false);
    for (size_t i = 0; i < count; i++) {
        uint64_t low, high;
        struct fpcmp_real real;
        fpcmp_load_bits(type, array, i, &low, &high);
        fpcmp_unpack(type, low, high, &real);
        fpcmp_raise_to(scale, &real);
    }
}

bool fpcmp_compare_values(struct fpcmp_totals *totals, enum fpcmp_type type, const void *values,
                          const void *strict, size_t count, enum fpcmp_mode mode,
                          const struct fpcmp_tolerance *tolerance)
{
    static const struct fpcmp_tolerance equal_values = {{false}, {0}};
    if (mode != FPCMP_TOLERANCE || !fpcmp_types[type].exponent_bits)
        tolerance = NULL;
    else if (!tolerance)
        tolerance = &equal_values;

    struct fpcmp_real scale, distance;
    bool scaled = false, holds_worst = false;
    for (size_t i = 0; i < count; i++) {
        struct fpcmp_element element;
        fpcmp_load_bits(type, values, i, &element.bits, &element.high_bits);
        fpcmp_load_bits(type, strict, i, &element.strict_bits, &element.strict_high_bits);
        if (element.bits == element.strict_bits && element.high_bits == element.strict_high_bits)
            continue;
        if (!scaled)
            find_scale(type, strict, count, &scale);
        scaled = true;
        element.index = i;
        if (!fpcmp_measure_element(type, &scale, &element, &distance))
            continue;
        fpcmp_judge_element(tolerance, &element);
        if (record(totals, &element))
            holds_worst = true;
    }
    totals->compared += count;
    return holds_worst;
}
