/*
 * A vibrating string by the leapfrog method, its points shared among threads.
 * Sensitive to the variant's flags reaching the function that the compiler outlines. No thread
 * reads what another is writing, so the bits do not depend on the schedule.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const double courant2 = 0.81;
    size_t n = fpk_size(k, 101, 10007, 1000003);
    const double *start = fpk_input_f64(k, n, -1.0, 1.0);
    double *u = fpk_output_f64(k, "displacement", n);
    double *v = fpk_output_f64(k, "velocity", n);

    for (size_t i = 0; i < n; i++)
        u[i] = start[i];
#pragma omp parallel
    for (int step = 0; step < 4; step++) {
#pragma omp for schedule(static)
        for (size_t i = 1; i < n - 1; i++)
            v[i] += courant2 * (u[i + 1] + u[i - 1] - 2 * u[i]);
#pragma omp for schedule(static)
        for (size_t i = 1; i < n - 1; i++)
            u[i] += v[i];
    }
}
