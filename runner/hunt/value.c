#include "hunt/value.h"

#include <inttypes.h>
#include <math.h>

static uint64_t low_bits(int count)
{
    return count >= 64 ? UINT64_MAX : count <= 0 ? 0 : ((uint64_t)1 << count) - 1;
}

static int fraction_bits(const struct format *format)
{
    return format->digits - !format->explicit_one;
}

/* The sign and the exponent, which never straddle the two words. */
static uint64_t head_of(const struct format *format, struct value value)
{
    unsigned at = (unsigned)fraction_bits(format);
    return (at < 64 ? value.low : value.high) >> (at & 63);
}

static uint64_t exponent_of(const struct format *format, struct value value)
{
    return head_of(format, value) & low_bits(format->exponent_bits);
}

static struct value keep_bits(struct value value, int count)
{
    return (struct value){value.low & low_bits(count), value.high & low_bits(count - 64)};
}

static struct value flip_bits(struct value value, int at, uint64_t bits)
{
    *(at < 64 ? &value.low : &value.high) ^= bits << ((unsigned)at & 63);
    return value;
}

/* The exponent of the smallest subnormal. */
static long least_exponent(const struct format *format)
{
    return 3 - (1L << (format->exponent_bits - 1)) - format->digits;
}

bool value_equal(struct value left, struct value right)
{
    return left.low == right.low && left.high == right.high;
}

bool value_is_zero(const struct format *format, struct value value)
{
    int bits = 8 * format->bytes - (format->exponent_bits > 0);
    return value_equal(keep_bits(value, bits), (struct value){0});
}

bool value_is_subnormal(const struct format *format, struct value value)
{
    return format->exponent_bits && !exponent_of(format, value) && !value_is_zero(format, value);
}

bool value_is_finite(const struct format *format, struct value value)
{
    return !format->exponent_bits || exponent_of(format, value) != low_bits(format->exponent_bits);
}

bool value_is_nan(const struct format *format, struct value value)
{
    return !value_is_finite(format, value) &&
           !value_equal(keep_bits(value, format->digits - 1), (struct value){0});
}

struct value value_negate(const struct format *format, struct value value)
{
    return flip_bits(value, 8 * format->bytes - 1, 1);
}

static void load_word(mpfr_ptr wide, uint64_t word, long exponent)
{
    if (word == (unsigned long)word)
        mpfr_set_ui_2exp(wide, (unsigned long)word, exponent, MPFR_RNDN);
    else
        mpfr_set_uj_2exp(wide, word, exponent, MPFR_RNDN);
}

void value_load(mpfr_ptr wide, const struct format *format, struct value value)
{
    if (!format->exponent_bits) {
        bool negative = !format->is_unsigned && value.low >> (format->digits - 1);
        load_word(wide, negative ? -value.low & low_bits(format->digits) : value.low, 0);
        mpfr_setsign(wide, wide, negative, MPFR_RNDN);
        return;
    }
    long exponent = (long)exponent_of(format, value);
    long scale = least_exponent(format) + (exponent ? exponent - 1 : 0);
    struct value digits =
        flip_bits(keep_bits(value, format->digits - 1), format->digits - 1, exponent > 0);
    if (value_is_nan(format, value)) {
        mpfr_set_nan(wide);
    } else if (!value_is_finite(format, value)) {
        mpfr_set_inf(wide, 1);
    } else {
        load_word(wide, digits.low, scale);
        if (digits.high) {
            WIDE(high);
            load_word(high, digits.high, scale + 64);
            mpfr_add(wide, wide, high, MPFR_RNDN);
        }
    }
    mpfr_setsign(wide, wide, head_of(format, value) >> format->exponent_bits, MPFR_RNDN);
}

/* The magnitude of a whole number below 2^128. MPFR's own ways to an integer each allocate. */
static struct value digits_of(mpfr_srcptr whole)
{
    struct value digits = {0};
    const mp_limb_t *limb = mpfr_custom_get_significand(whole);
    limb += WIDE_DIGITS / GMP_NUMB_BITS;
    for (long left = mpfr_zero_p(whole) ? 0 : mpfr_get_exp(whole); left > 0;
         left -= GMP_NUMB_BITS) {
        unsigned count = left < GMP_NUMB_BITS ? (unsigned)left : GMP_NUMB_BITS;
        digits.high = digits.high << (count - 1) << 1 | digits.low >> (64 - count);
        digits.low = digits.low << (count - 1) << 1 | *--limb >> (GMP_NUMB_BITS - count);
    }
    return digits;
}

static bool store_integer(mpfr_srcptr wide, const struct format *format, struct value *value)
{
    if (!mpfr_number_p(wide))
        return false;
    WIDE(whole);
    mpfr_trunc(whole, wide);
    int bits = format->digits - !format->is_unsigned;
    if (mpfr_cmp_si_2exp(whole, 1, bits) >= 0 ||
        mpfr_cmp_si_2exp(whole, format->is_unsigned ? 0 : -1, bits) < 0)
        return false;
    uint64_t all = mpfr_signbit(whole) ? -digits_of(whole).low : digits_of(whole).low;
    *value = (struct value){all & low_bits(format->digits), 0};
    return true;
}

/* Returns the biased exponent, which may be too large for the format. */
static uint64_t round_magnitude(mpfr_srcptr wide, const struct format *format, struct value *digits)
{
    long least = least_exponent(format), scale = mpfr_get_exp(wide) - format->digits;
    scale = scale < least ? least : scale;
    WIDE(whole);
    mpfr_mul_2si(whole, wide, -scale, MPFR_RNDN);
    mpfr_abs(whole, whole, MPFR_RNDN);
    mpfr_roundeven(whole, whole);
    long length = mpfr_zero_p(whole) ? 0 : mpfr_get_exp(whole);
    if (length > format->digits) {
        mpfr_div_2ui(whole, whole, 1, MPFR_RNDN);
        scale++;
    }
    *digits = digits_of(whole);
    return length < format->digits ? 0 : (uint64_t)(scale - least + 1);
}

bool value_store(mpfr_srcptr wide, const struct format *format, struct value *value)
{
    if (!format->exponent_bits)
        return store_integer(wide, format, value);
    struct value digits = {0};
    uint64_t highest = low_bits(format->exponent_bits);
    uint64_t exponent = mpfr_regular_p(wide) ? round_magnitude(wide, format, &digits)
                        : mpfr_zero_p(wide)  ? 0
                                             : highest;
    if (exponent >= highest) {
        exponent = highest;
        digits = flip_bits((struct value){0}, format->digits - 2, mpfr_nan_p(wide) ? 3 : 2);
    }
    uint64_t negative = !mpfr_nan_p(wide) && mpfr_signbit(wide);
    *value = flip_bits(keep_bits(digits, fraction_bits(format)), fraction_bits(format),
                       negative << format->exponent_bits | exponent);
    return true;
}

void wide_round_to_odd(mpfr_ptr wide, int inexact)
{
    if (inexact && mpfr_regular_p(wide) && mpfr_min_prec(wide) < WIDE_DIGITS)
        (mpfr_signbit(wide) ? mpfr_nextbelow : mpfr_nextabove)(wide);
}

struct value value_of_double(const struct format *format, double number)
{
    WIDE(wide);
    struct value value = {0};
    mpfr_set_d(wide, number, MPFR_RNDN);
    value_store(wide, format, &value);
    return value;
}

const char *value_text(struct arena *arena, const struct format *format, struct value value)
{
    WIDE(wide);
    value_load(wide, format, value);
    const char *sign = mpfr_signbit(wide) ? "-" : "";
    mpfr_abs(wide, wide, MPFR_RNDN);
    if (!format->exponent_bits)
        return text_format(arena, "%s%ju", sign, mpfr_get_uj(wide, MPFR_RNDN));
    if (!mpfr_number_p(wide))
        return text_format(arena, "%s%s", sign, mpfr_nan_p(wide) ? "NAN" : "INFINITY");

    long exponent = mpfr_zero_p(wide) ? 0 : mpfr_get_exp(wide);
    char digits[80];
    if (exponent <= 26 && mpfr_min_prec(wide) - exponent <= 3) {
        mpfr_snprintf(digits, sizeof digits, mpfr_integer_p(wide) ? "%.1Rf" : "%.12Rg", wide);
        return text_format(arena, "%s%s", sign, digits);
    }
    /* MPFR's own %a may start with any digit. */
    struct text text = {.arena = arena};
    mpfr_mul_2si(wide, wide, 1 - exponent, MPFR_RNDN);
    text_append(&text, "%s0x1%s", sign, mpfr_integer_p(wide) ? "" : ".");
    while (!mpfr_integer_p(wide)) {
        mpfr_frac(wide, wide, MPFR_RNDN);
        mpfr_mul_2ui(wide, wide, 4, MPFR_RNDN);
        text_append(&text, "%lx", mpfr_get_ui(wide, MPFR_RNDZ));
    }
    text_append(&text, "p%+ld", exponent - 1);
    return text_string(&text);
}
