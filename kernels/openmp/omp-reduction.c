/*
 * The arithmetic and harmonic means of positive values, by an OpenMP reduction.
 * Sensitive to the order in which the threads' sums are combined, which OpenMP leaves free, and to
 * a lost update.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 401, 40009, 1000003);
    const double *x = fpk_input_f64(k, n, 0.5, 1.5);
    double *means = fpk_output_f64(k, "means", 2);
    double total = 0, reciprocals = 0;

#pragma omp parallel for schedule(static) reduction(+ : total, reciprocals)
    for (size_t i = 0; i < n; i++) {
        total += x[i];
        reciprocals += 1 / x[i];
    }
    means[0] = total / (double)n;
    means[1] = (double)n / reciprocals;
}
