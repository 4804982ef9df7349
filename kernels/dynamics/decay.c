/*
 * Exponential decay from 1e-290, through the subnormal numbers, towards zero.
 * Sensitive to flush-to-zero, and to nothing else: it only multiplies.
 */
#include <fpkernel.h>

enum {
    STEPS = 80
};

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 5, 120, 12000);
    const double *start = fpk_input_f64(k, n, 1e-290, 2e-290);
    const double *survival = fpk_input_f64(k, n, 0.3, 0.45);
    double *amount = fpk_output_f64(k, "amount", n * STEPS);

    for (size_t i = 0; i < n; i++)
        amount[i] = start[i];
    for (size_t step = 1; step < STEPS; step++)
        for (size_t i = 0; i < n; i++)
            amount[step * n + i] = survival[i] * amount[(step - 1) * n + i];
}
