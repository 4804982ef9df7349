/*
 * Durbin's recursion for the Yule-Walker equations T y = -r, where T is the Toeplitz matrix of
 * (1, r). The r fall off as 1/lag, which keeps T positive definite.
 * Sensitive to loops that walk one array backwards, and to the cancellation in 1 - alpha^2.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 41, 449, 5003);
    const double *noise = fpk_input_f64(k, n, -0.2, 0.2);
    double *y = fpk_output_f64(k, "y", n);
    double *error = fpk_output_f64(k, "prediction_error", n);
    double *r = fpk_scratch(k, 2 * n * sizeof *r), *next = r + n;
    double beta = 1;

    for (size_t i = 0; i < n; i++)
        r[i] = noise[i] / (double)(i + 1);
    for (size_t order = 0; order < n; order++) {
        double sum = r[order];
        for (size_t i = 0; i < order; i++)
            sum += r[order - 1 - i] * y[i];
        double alpha = -sum / beta;
        for (size_t i = 0; i < order; i++)
            next[i] = y[i] + alpha * y[order - 1 - i];
        for (size_t i = 0; i < order; i++)
            y[i] = next[i];
        y[order] = alpha;
        beta *= 1 - alpha * alpha;
        error[order] = beta;
    }
}
