/*
 * Solves a random system A x = b by LU factorisation with partial pivoting.
 * Sensitive to the search for the largest magnitude, whose choices must not change, and to the
 * matrix's condition number, which magnifies every rounding.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 17, 89, 401), width = n + 1;
    const double *system = fpk_input_f64(k, n * width, -1.0, 1.0); /* b is the last column */
    double *x = fpk_output_f64(k, "x", n);
    int32_t *pivots = fpk_output_i32(k, "pivots", n);
    double *a = fpk_scratch(k, n * width * sizeof *a);

    for (size_t i = 0; i < n * width; i++)
        a[i] = system[i];
    for (size_t p = 0; p < n; p++) {
        size_t best = p;
        for (size_t i = p + 1; i < n; i++)
            if (fabs(a[i * width + p]) > fabs(a[best * width + p]))
                best = i;
        pivots[p] = (int32_t)best;
        for (size_t j = p; j < width; j++) {
            double held = a[p * width + j];
            a[p * width + j] = a[best * width + j];
            a[best * width + j] = held;
        }
        for (size_t i = p + 1; i < n; i++) {
            double multiplier = a[i * width + p] / a[p * width + p];
            for (size_t j = p + 1; j < width; j++)
                a[i * width + j] -= multiplier * a[p * width + j];
        }
    }
    for (size_t i = n; i-- > 0;) {
        double rest = a[i * width + n];
        for (size_t j = i + 1; j < n; j++)
            rest -= a[i * width + j] * x[j];
        x[i] = rest / a[i * width + i];
    }
}
