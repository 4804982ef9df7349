/*
 * Products of complex numbers stored as (real, imaginary) pairs.
 * Sensitive to the vectoriser's complex-multiply pattern, whose instructions are fused ones.
 */
#include <fpkernel.h>

static void multiply(size_t n, const double *restrict a, const double *restrict b,
                     double *restrict product)
{
    for (size_t i = 0; i < 2 * n; i += 2) {
        product[i] = a[i] * b[i] - a[i + 1] * b[i + 1];
        product[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
    }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 101, 8009, 800011);
    const double *a = fpk_input_f64(k, 2 * n, -1.0, 1.0);
    const double *b = fpk_input_f64(k, 2 * n, -1.0, 1.0);

    multiply(n, a, b, fpk_output_f64(k, "product", 2 * n));
}
