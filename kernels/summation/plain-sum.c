/*
 * Sums of positive terms, from left to right.
 * Sensitive to reassociation alone: a vectorised sum keeps several partial totals.
 */
#include <fpkernel.h>

enum {
    SUMS = 8
};

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 101, 10007, 500009);
    const double *x = fpk_input_f64(k, SUMS * n, 0.0, 1.0);
    double *sum = fpk_output_f64(k, "sum", SUMS);

    for (size_t s = 0; s < SUMS; s++) {
        double total = 0;
        for (size_t i = 0; i < n; i++)
            total += x[s * n + i];
        sum[s] = total;
    }
}
