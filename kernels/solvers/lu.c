/*
 * LU factorisation in place, without pivoting, of the diagonally dominant matrix n I + A.
 * Sensitive to the fused negative multiply-add, and to division by a pivot becoming a reciprocal.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 15, 89, 449);
    const double *a = fpk_input_f64(k, n * n, -1.0, 1.0);
    double *lu = fpk_output_f64(k, "lu", n * n);

    for (size_t i = 0; i < n * n; i++)
        lu[i] = a[i];
    for (size_t i = 0; i < n; i++)
        lu[i * n + i] += (double)n;
    for (size_t p = 0; p < n; p++) {
        double pivot = lu[p * n + p];
        for (size_t i = p + 1; i < n; i++) {
            double multiplier = lu[i * n + p] / pivot;
            lu[i * n + p] = multiplier;
            for (size_t j = p + 1; j < n; j++)
                lu[i * n + j] -= multiplier * lu[p * n + j];
        }
    }
}
