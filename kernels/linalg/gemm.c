/*
 * General matrix product, C = alpha A B + beta C, accumulated one row of B at a time.
 * Sensitive to contraction in an inner loop that vectorises without any reordering.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const double alpha = 1.7, beta = 0.3;
    size_t n = fpk_size(k, 11, 67, 331);
    const double *a = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *b = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *c0 = fpk_input_f64(k, n * n, -1.0, 1.0);
    double *c = fpk_output_f64(k, "c", n * n);

    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            c[i * n + j] = beta * c0[i * n + j];
        for (size_t p = 0; p < n; p++)
            for (size_t j = 0; j < n; j++)
                c[i * n + j] += alpha * a[i * n + p] * b[p * n + j];
    }
}
