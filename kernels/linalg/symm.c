/*
 * C = alpha A B + beta C, where A is symmetric and only its lower triangle is read.
 * Sensitive to a loop that both scatters into C and reduces, over a length that starts at zero.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const double alpha = 0.7, beta = 1.3;
    size_t n = fpk_size(k, 11, 61, 307);
    const double *a = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *b = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *c0 = fpk_input_f64(k, n * n, -1.0, 1.0);
    double *c = fpk_output_f64(k, "c", n * n);

    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++) {
            double scaled = alpha * b[i * n + j], below = 0;
            for (size_t p = 0; p < i; p++) {
                c[p * n + j] += scaled * a[i * n + p];
                below += a[i * n + p] * b[p * n + j];
            }
            c[i * n + j] = beta * c0[i * n + j] + scaled * a[i * n + i] + alpha * below;
        }
}
