/*
 * Symmetric rank-2k update, the lower triangle of C = alpha (A B' + B A') + beta C.
 * Sensitive to a sum of two products, of which a compiler may fuse either one.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const double alpha = 1.2, beta = 0.8;
    size_t n = fpk_size(k, 11, 67, 331);
    const double *a = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *b = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *c0 = fpk_input_f64(k, n * n, -1.0, 1.0);
    double *c = fpk_output_f64(k, "c", n * n);

    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            double sum = 0;
            for (size_t p = 0; p < n; p++)
                sum += a[i * n + p] * b[j * n + p] + b[i * n + p] * a[j * n + p];
            c[i * n + j] = alpha * sum + beta * c0[i * n + j];
        }
}
