/*
 * A polynomial of degree 12 by Horner's rule, with positive coefficients and arguments.
 * Sensitive to contraction, and to nothing else: it is one chain of multiply-adds.
 */
#include <fpkernel.h>

enum {
    DEGREE = 12
};

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 201, 12007, 1200007);
    const double *c = fpk_input_f64(k, DEGREE + 1, 0.5, 1.5);
    const double *x = fpk_input_f64(k, n, 0.0, 1.5);
    double *y = fpk_output_f64(k, "y", n);

    for (size_t i = 0; i < n; i++) {
        double value = c[DEGREE];
        for (size_t j = DEGREE; j-- > 0;)
            value = value * x[i] + c[j];
        y[i] = value;
    }
}
