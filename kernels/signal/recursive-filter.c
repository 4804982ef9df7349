/*
 * A resonant second-order filter, y[i] = b0 x[i] + b1 x[i-1] + b2 x[i-2] - a1 y[i-1] - a2 y[i-2].
 * Sensitive to contraction inside a feedback loop, whose poles at radius 0.95 recirculate errors.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const double b0 = 0.21, b1 = 0.37, b2 = 0.19, a1 = -1.3, a2 = 0.9025;
    size_t n = fpk_size(k, 200, 20000, 2000000);
    const double *x = fpk_input_f64(k, n, -1.0, 1.0);
    double *y = fpk_output_f64(k, "y", n);

    for (size_t i = 2; i < n; i++)
        y[i] = b0 * x[i] + b1 * x[i - 1] + b2 * x[i - 2] - a1 * y[i - 1] - a2 * y[i - 2];
}
