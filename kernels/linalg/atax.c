/*
 * The normal-equations product y = A' (A x), in one pass over a tall matrix.
 * Sensitive to a reduction whose rounding error is then broadcast into a whole row.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 19, 149, 1499), m = 2 * n;
    const double *a = fpk_input_f64(k, m * n, -1.0, 1.0);
    const double *x = fpk_input_f64(k, n, -1.0, 1.0);
    double *y = fpk_output_f64(k, "y", n);

    for (size_t i = 0; i < m; i++) {
        double ax = 0;
        for (size_t j = 0; j < n; j++)
            ax += a[i * n + j] * x[j];
        for (size_t j = 0; j < n; j++)
            y[j] += a[i * n + j] * ax;
    }
}
