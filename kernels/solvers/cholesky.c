/*
 * Cholesky factor L of the symmetric matrix whose lower triangle is that of n I + A.
 * Sensitive to reductions by subtraction, and to a square root that later rows divide by.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 15, 101, 557);
    const double *a = fpk_input_f64(k, n * n, -1.0, 1.0);
    double *l = fpk_output_f64(k, "l", n * n);

    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            double rest = i == j ? a[i * n + j] + (double)n : a[i * n + j];
            for (size_t p = 0; p < j; p++)
                rest -= l[i * n + p] * l[j * n + p];
            l[i * n + j] = i == j ? sqrt(rest) : rest / l[j * n + j];
        }
}
