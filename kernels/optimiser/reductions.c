/*
 * Reductions other than a plain sum: a product, a sum of the positive terms, an alternating sum,
 * and the place of the maximum.
 * Sensitive to each one's vector form: its neutral element, its mask and its final fold.
 */
#include <fpkernel.h>

enum {
    ROWS = 8
};

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 102, 6006, 200002);
    const double *table = fpk_input_f64(k, ROWS * n, -0.01, 0.01);
    double *products = fpk_output_f64(k, "product", ROWS);
    double *gains = fpk_output_f64(k, "positive_sum", ROWS);
    double *alternating = fpk_output_f64(k, "alternating_sum", ROWS);
    int32_t *peaks = fpk_output_i32(k, "peak", ROWS);

    for (size_t row = 0; row < ROWS; row++) {
        const double *x = table + row * n;
        double product = 1, gain = 0, balance = 0;
        size_t peak = 0;

        for (size_t i = 0; i < n; i++)
            product *= 1 + x[i];
        for (size_t i = 0; i < n; i++)
            if (x[i] > 0)
                gain += x[i];
        for (size_t i = 0; i < n; i += 2)
            balance = balance + x[i] - x[i + 1];
        for (size_t i = 1; i < n; i++)
            if (x[i] > x[peak])
                peak = i;
        products[row] = product;
        gains[row] = gain;
        alternating[row] = balance;
        peaks[row] = (int32_t)peak;
    }
}
