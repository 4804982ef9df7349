/*
 * A matrix and its transpose, each times a vector: x1 = A y1 and x2 = A' y2. The y lie near the
 * two ends of double's range. Sensitive to loop interchange, and to any narrower intermediate,
 * which would overflow or vanish.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 23, 223, 2203);
    const double *a = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *y1 = fpk_input_f64(k, n, -1e280, 1e280);
    const double *y2 = fpk_input_f64(k, n, -1e-280, 1e-280);
    double *x1 = fpk_output_f64(k, "x1", n);
    double *x2 = fpk_output_f64(k, "x2", n);

    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            x1[i] += a[i * n + j] * y1[j];
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            x2[i] += a[j * n + i] * y2[j];
}
