/*
 * Five steps of the biconjugate gradient method on (n I + A) x = b, which needs A p and A' p~.
 * Sensitive to reordered dot products, whose quotients steer every later step.
 */
#include <fpkernel.h>

static double dot(size_t n, const double *x, const double *y)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 19, 149, 1499);
    const double *a = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *b = fpk_input_f64(k, n, -1.0, 1.0);
    double *x = fpk_output_f64(k, "x", n);
    double *r = fpk_scratch(k, 6 * n * sizeof *r), *p = r + n, *q = p + n;
    double *r_dual = q + n, *p_dual = r_dual + n, *q_dual = p_dual + n;

    for (size_t i = 0; i < n; i++)
        r[i] = p[i] = r_dual[i] = p_dual[i] = b[i];
    for (int step = 0; step < 5; step++) {
        for (size_t i = 0; i < n; i++) {
            q[i] = (double)n * p[i];
            q_dual[i] = (double)n * p_dual[i];
        }
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < n; j++) {
                q[i] += a[i * n + j] * p[j];
                q_dual[j] += a[i * n + j] * p_dual[i];
            }
        double rho = dot(n, r_dual, r), alpha = rho / dot(n, p_dual, q);
        for (size_t i = 0; i < n; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
            r_dual[i] -= alpha * q_dual[i];
        }
        double beta = dot(n, r_dual, r) / rho;
        for (size_t i = 0; i < n; i++) {
            p[i] = r[i] + beta * p[i];
            p_dual[i] = r_dual[i] + beta * p_dual[i];
        }
    }
}
