/*
 * Gauss-Seidel smoothing in place, with the nine-point mean.
 * Sensitive to the value just stored being carried in a register, to the order of a nine-term
 * sum, and to division by 9.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 15, 83, 811);
    const double *start = fpk_input_f64(k, n * n, 1.0, 2.0);
    double *u = fpk_output_f64(k, "u", n * n);

    for (size_t i = 0; i < n * n; i++)
        u[i] = start[i];
    for (int step = 0; step < 10; step++)
        for (size_t i = 1; i + 1 < n; i++) {
            double *row = u + i * n;
            const double *above = row - n, *below = row + n;
            for (size_t j = 1; j + 1 < n; j++)
                row[j] = (above[j - 1] + above[j] + above[j + 1] + row[j - 1] + row[j] +
                          row[j + 1] + below[j - 1] + below[j] + below[j + 1]) /
                         9;
        }
}
