/* A first-order recursive filter. Contraction fuses its multiply and add. */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 16, 1000, 1000000);
    const double *x = fpk_input_f64(k, n, -1.0, 1.0);
    double *y = fpk_output_f64(k, "y", n);

    for (size_t i = 1; i < n; i++)
        y[i] = 0.9 * y[i - 1] + x[i];
}
