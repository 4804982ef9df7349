/*
 * The five basic operations on patterned floats at boundary exponents.
 * Sensitive to a float unit or library that cuts corners, and to float work done in another format.
 */
#include "operands.h"
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    static const unsigned exponents[] = {0, 1, 63, 102, 103, 126, 127, 191, 253, 254};
    const size_t count = sizeof exponents / sizeof *exponents, pairs = count * count;
    size_t n = pairs * fpk_size(k, 2, 98, 9800);
    float *sum = fpk_output_f32(k, "sum", n);
    float *difference = fpk_output_f32(k, "difference", n);
    float *product = fpk_output_f32(k, "product", n);
    float *quotient = fpk_output_f32(k, "quotient", n);
    float *root = fpk_output_f32(k, "root", n);

    for (size_t i = 0; i < n; i++) {
        float a = make_float(0, exponents[i % count], pattern(i, i, 23));
        float b = make_float(i % 3 == 0, exponents[i / count % count],
                             pattern(i / PATTERN_KINDS, 3 * i, 23));
        sum[i] = a + b;
        difference[i] = a - b;
        product[i] = a * b;
        quotient[i] = a / b;
        root[i] = sqrtf(a);
    }
}
