/*
 * Conversions between 64-bit integers, double and float, on values at and beside a tie.
 * Sensitive to rounding twice (integer to double to float), and to the fix-ups that stand in for
 * unsigned conversions where a processor has only signed ones. Every value is in range.
 */
#include "operands.h"
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 98, 4900, 490000);
    double *u64_f64 = fpk_output_f64(k, "uint64_to_double", n);
    float *u64_f32 = fpk_output_f32(k, "uint64_to_float", n);
    double *i64_f64 = fpk_output_f64(k, "int64_to_double", n);
    float *i64_f32 = fpk_output_f32(k, "int64_to_float", n);
    float *f64_f32 = fpk_output_f32(k, "double_to_float", n);
    int32_t *f64_i32 = fpk_output_i32(k, "double_to_int32", n);
    int32_t *f64_u64 = fpk_output_i32(k, "double_to_uint64", n);

    for (size_t i = 0; i < n; i++) {
        /* A float's 24 bits, then exactly half a step, then a tail that may break the tie. */
        uint64_t head = (uint64_t)1 << 63 | pattern(i, i, 23) << 40 | (uint64_t)1 << 39;
        uint64_t whole = head | pattern(i / PATTERN_KINDS, 3 * i, 12);
        int64_t negative = -(int64_t)(whole >> (1 + i % 5));
        uint64_t fraction = whole << 1 >> 12;

        u64_f64[i] = (double)whole;
        u64_f32[i] = (float)whole;
        i64_f64[i] = (double)negative;
        i64_f32[i] = (float)negative;
        f64_f32[i] = (float)make_double(i % 2 != 0, 1023, fraction);
        f64_i32[i] = (int32_t)make_double(i % 2 != 0, 1022 + (unsigned)(i % 32), fraction);
        uint64_t truncated = (uint64_t)make_double(0, 1086 - (unsigned)(i % 40), fraction);
        f64_u64[i] = (int32_t)(truncated % INT32_MAX);
    }
}
