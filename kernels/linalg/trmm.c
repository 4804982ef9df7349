/*
 * Triangular product in place, B = alpha L' B, where L is unit lower triangular.
 * Sensitive to dependence analysis: each row reads rows that are overwritten later.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const double alpha = 1.4;
    size_t n = fpk_size(k, 13, 79, 401);
    const double *l = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *b0 = fpk_input_f64(k, n * n, -1.0, 1.0);
    double *b = fpk_output_f64(k, "b", n * n);

    for (size_t i = 0; i < n * n; i++)
        b[i] = b0[i];
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            for (size_t p = i + 1; p < n; p++)
                b[i * n + j] += l[p * n + i] * b[p * n + j];
            b[i * n + j] *= alpha;
        }
}
