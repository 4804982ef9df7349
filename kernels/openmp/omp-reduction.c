/*
 * The mass and first moment of a rod, by an OpenMP reduction.
 * Sensitive to the order in which the threads' sums are combined, which OpenMP leaves free, and to
 * a lost update.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 401, 40009, 1000003);
    const double *mass = fpk_input_f64(k, n, 0.5, 1.5);
    const double *place = fpk_input_f64(k, n, 0.0, 2.0);
    double *moments = fpk_output_f64(k, "moments", 2);
    double total = 0, first = 0;

#pragma omp parallel for schedule(static) reduction(+ : total, first)
    for (size_t i = 0; i < n; i++) {
        total += mass[i];
        first += mass[i] * place[i];
    }
    moments[0] = total;
    moments[1] = first;
}
