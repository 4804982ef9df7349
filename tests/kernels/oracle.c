#include "oracle.h"

#include <mpfr.h>
#include <stdint.h>
#include <string.h>

/* MPFR's exponents are those of a significand in [0.5, 1). */
static const struct format {
    mpfr_prec_t precision;
    mpfr_exp_t least_exponent, greatest_exponent;
} formats[] = {[BINARY32] = {24, -148, 128}, [BINARY64] = {53, -1073, 1024}};

typedef int mpfr_operation(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding);

static double operate(enum oracle_format which, mpfr_operation *operation, double a, double b)
{
    const struct format *format = &formats[which];
    MPFR_DECL_INIT(left, 53);
    MPFR_DECL_INIT(right, 53);
    MPFR_DECL_INIT(binary32, 24);
    MPFR_DECL_INIT(binary64, 53);
    mpfr_ptr result = which == BINARY32 ? binary32 : binary64;

    mpfr_set_emin(format->least_exponent);
    mpfr_set_emax(format->greatest_exponent);
    mpfr_set_d(left, a, MPFR_RNDN);
    mpfr_set_d(right, b, MPFR_RNDN);
    mpfr_subnormalize(result, operation(result, left, right, MPFR_RNDN), MPFR_RNDN);
    return mpfr_get_d(result, MPFR_RNDN);
}

double oracle_add(const struct oracle *oracle, double a, double b)
{
    return operate(oracle->format, mpfr_add, a, b);
}

double oracle_subtract(const struct oracle *oracle, double a, double b)
{
    return operate(oracle->format, mpfr_sub, a, b);
}

double oracle_multiply(const struct oracle *oracle, double a, double b)
{
    return operate(oracle->format, mpfr_mul, a, b);
}

double oracle_divide(const struct oracle *oracle, double a, double b)
{
    return operate(oracle->format, mpfr_div, a, b);
}

static int root_of_first(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding)
{
    (void)b;
    return mpfr_sqrt(result, a, rounding);
}

double oracle_root(const struct oracle *oracle, double a)
{
    return operate(oracle->format, root_of_first, a, 0);
}

double oracle_narrow(double a)
{
    return operate(BINARY32, mpfr_mul, a, 1);
}

size_t oracle_size(const struct oracle *oracle, size_t tiny, size_t small)
{
    return oracle->size == SIZE_TINY ? tiny : small;
}

double *oracle_array(struct oracle *oracle, size_t count)
{
    return ARENA_NEW_ARRAY(oracle->arena, double, count);
}

/* Steele, Lea and Flood's SplitMix64. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

double *oracle_input(struct oracle *oracle, size_t count, double low, double high)
{
    /* Each input starts 2^48 steps further along one stream. */
    uint64_t state = ((uint64_t)oracle->inputs++ << 48) * 0x9e3779b97f4a7c15u;
    mpfr_prec_t precision = formats[oracle->format].precision;
    double *values = oracle_array(oracle, count), range = oracle_subtract(oracle, high, low);

    for (size_t i = 0; i < count; i++) {
        double u = oracle_divide(oracle, (double)(next_random(&state) >> (64 - precision)),
                                 (double)((uint64_t)1 << precision));
        values[i] = oracle_add(oracle, low, oracle_multiply(oracle, range, u));
    }
    return values;
}

void oracle_output(struct oracle *oracle, const double *values, size_t count)
{
    oracle->bytes.arena = oracle->arena;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        size_t width = sizeof bits;

        memcpy(&bits, &values[i], sizeof bits);
        if (oracle->format == BINARY32) {
            float narrow = (float)values[i];
            uint32_t narrow_bits;
            memcpy(&narrow_bits, &narrow, sizeof narrow_bits);
            bits = narrow_bits;
            width = sizeof narrow_bits;
        }
        for (size_t byte = 0; byte < width; byte++)
            text_append_bytes(&oracle->bytes, &(unsigned char){(bits >> 8 * byte) & 0xff}, 1);
    }
}

struct digest oracle_digest(const struct oracle *oracle)
{
    return hash_bytes(oracle->bytes.bytes, oracle->bytes.length);
}
