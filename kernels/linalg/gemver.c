/*
 * A rank-two update and two products: B = A + u1 v1' + u2 v2', x = beta B' y + z, w = alpha B x.
 * Sensitive to chains of two fused operations, and to loop fusion between the three steps.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const double alpha = 1.1, beta = 0.9;
    size_t n = fpk_size(k, 17, 181, 1801);
    const double *a = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *u1 = fpk_input_f64(k, n, -1.0, 1.0);
    const double *v1 = fpk_input_f64(k, n, -1.0, 1.0);
    const double *u2 = fpk_input_f64(k, n, -1.0, 1.0);
    const double *v2 = fpk_input_f64(k, n, -1.0, 1.0);
    const double *y = fpk_input_f64(k, n, -1.0, 1.0);
    const double *z = fpk_input_f64(k, n, -1.0, 1.0);
    double *x = fpk_output_f64(k, "x", n);
    double *w = fpk_output_f64(k, "w", n);
    double *b = fpk_scratch(k, n * n * sizeof *b);

    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            b[i * n + j] = a[i * n + j] + u1[i] * v1[j] + u2[i] * v2[j];
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            x[i] += beta * b[j * n + i] * y[j];
        x[i] += z[i];
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            w[i] += alpha * b[i * n + j] * x[j];
}
