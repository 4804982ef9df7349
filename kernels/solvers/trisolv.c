/*
 * Forward substitution, L x = b, where L is the lower triangle of A with n added to its diagonal.
 * Sensitive to a reduction that reads the value stored just before it.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 27, 307, 2503);
    const double *a = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *b = fpk_input_f64(k, n, -1.0, 1.0);
    double *x = fpk_output_f64(k, "x", n);

    for (size_t i = 0; i < n; i++) {
        double rest = b[i];
        for (size_t j = 0; j < i; j++)
            rest -= a[i * n + j] * x[j];
        x[i] = rest / (a[i * n + i] + (double)n);
    }
}
