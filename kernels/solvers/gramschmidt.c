/*
 * QR factorisation of a tall matrix by modified Gram-Schmidt. Columns are contiguous.
 * Sensitive to x / sqrt(s) becoming a reciprocal square root, and to projections that cancel.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 9, 47, 241), m = 2 * n + 1;
    const double *a = fpk_input_f64(k, n * m, -1.0, 1.0);
    double *q = fpk_output_f64(k, "q", n * m);
    double *r = fpk_output_f64(k, "r", n * n);

    for (size_t i = 0; i < n * m; i++)
        q[i] = a[i];
    for (size_t p = 0; p < n; p++) {
        double squares = 0;
        for (size_t i = 0; i < m; i++)
            squares += q[p * m + i] * q[p * m + i];
        double length = sqrt(squares);
        r[p * n + p] = length;
        for (size_t i = 0; i < m; i++)
            q[p * m + i] /= length;
        for (size_t j = p + 1; j < n; j++) {
            double projection = 0;
            for (size_t i = 0; i < m; i++)
                projection += q[p * m + i] * q[j * m + i];
            r[p * n + j] = projection;
            for (size_t i = 0; i < m; i++)
                q[j * m + i] -= projection * q[p * m + i];
        }
    }
}
