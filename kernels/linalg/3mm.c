/*
 * Three products of positive rectangular matrices, G = (A B) (C D), through one function.
 * Sensitive to inlining and cloning, which may optimise each call differently. Nothing cancels,
 * so every entry is held to its own last digits.
 */
#include <fpkernel.h>

static void multiply(size_t rows, size_t inner, size_t columns, const double *left,
                     const double *right, double *product)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++) {
            double sum = 0;
            for (size_t p = 0; p < inner; p++)
                sum += left[i * inner + p] * right[p * columns + j];
            product[i * columns + j] = sum;
        }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 8, 44, 220), m = n + 3;
    const double *a = fpk_input_f64(k, n * m, 0.0, 1.0);
    const double *b = fpk_input_f64(k, m * n, 0.0, 1.0);
    const double *c = fpk_input_f64(k, n * m, 0.0, 1.0);
    const double *d = fpk_input_f64(k, m * m, 0.0, 1.0);
    double *g = fpk_output_f64(k, "g", n * m);
    double *ab = fpk_scratch(k, n * n * sizeof *ab);
    double *cd = fpk_scratch(k, n * m * sizeof *cd);

    multiply(n, m, n, a, b, ab);
    multiply(n, m, m, c, d, cd);
    multiply(n, n, m, ab, cd, g);
}
