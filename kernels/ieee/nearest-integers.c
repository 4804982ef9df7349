/*
 * Rounds numbers of every magnitude from 1/8 to 2^62 to the nearest 64-bit integer.
 * Sensitive to a library that shifts the halves of a significand wrongly for some exponents.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 130, 4001, 400009);
    const double *digits = fpk_input_f64(k, n, -2.0, 2.0);
    int64_t *nearest = fpk_output_i64(k, "llround", n);

    double scale = 0.125;
    for (size_t i = 0; i < n; i++) {
        nearest[i] = llround(digits[i] * scale);
        scale = scale < 0x1p61 ? scale * 2 : 0.125;
    }
}
