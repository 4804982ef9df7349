/*
 * Jacobi iteration for Poisson's equation on a square, with the five-point stencil.
 * Sensitive to the order of a five-term sum, and to the source term being fused into it.
 */
#include <fpkernel.h>

static void sweep(size_t n, const double *source, const double *from, double *to)
{
    const double h2 = 0.01;

    for (size_t i = 1; i + 1 < n; i++)
        for (size_t j = 1; j + 1 < n; j++) {
            size_t at = i * n + j;
            double around = from[at - n] + from[at - 1] + from[at + 1] + from[at + n];
            to[at] = (around - h2 * source[at]) / 4;
        }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 13, 83, 811);
    const double *start = fpk_input_f64(k, n * n, -1.0, 1.0);
    const double *source = fpk_input_f64(k, n * n, -10.0, 10.0);
    double *u = fpk_output_f64(k, "u", n * n);
    double *v = fpk_scratch(k, n * n * sizeof *v);

    for (size_t i = 0; i < n * n; i++)
        u[i] = v[i] = start[i];
    for (int step = 0; step < 10; step++) {
        sweep(n, source, u, v);
        sweep(n, source, v, u);
    }
}
