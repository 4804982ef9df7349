/*
 * Peaceman and Rachford's alternating-direction method for the heat equation, with cold edges.
 * Each half step solves tridiagonal systems along one axis, and stores its result transposed.
 * Sensitive to a recurrence through a division, and to two divisions sharing one reciprocal.
 */
#include <fpkernel.h>

static void half_step(size_t n, const double *u, double *transposed, double *p, double *q)
{
    const double r = 0.35;

    for (size_t i = 1; i + 1 < n; i++) {
        for (size_t j = 1; j + 1 < n; j++) {
            double right =
                r * u[(i - 1) * n + j] + (1 - 2 * r) * u[i * n + j] + r * u[(i + 1) * n + j];
            double pivot = 1 + 2 * r - r * p[j - 1];
            p[j] = r / pivot;
            q[j] = (right + r * q[j - 1]) / pivot;
        }
        for (size_t j = n - 2; j > 0; j--)
            transposed[j * n + i] = p[j] * transposed[(j + 1) * n + i] + q[j];
    }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 13, 67, 661);
    const double *start = fpk_input_f64(k, n * n, 0.0, 1.0);
    double *u = fpk_output_f64(k, "u", n * n);
    double *v = fpk_scratch(k, (n + 2) * n * sizeof *v), *p = v + n * n, *q = p + n;

    for (size_t i = 1; i + 1 < n; i++)
        for (size_t j = 1; j + 1 < n; j++)
            u[i * n + j] = start[i * n + j];
    for (int step = 0; step < 5; step++) {
        half_step(n, u, v, p, q);
        half_step(n, v, u, p, q);
    }
}
