/*
 * Softmax and log-sum-exp of rows of scores.
 * Sensitive to the library's exp and log, and to the vector versions that fast-math calls instead.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t rows = fpk_size(k, 9, 200, 20000), n = fpk_size(k, 19, 51, 51);
    const double *score = fpk_input_f64(k, rows * n, -8.0, 8.0);
    double *probability = fpk_output_f64(k, "probability", rows * n);
    double *log_sum = fpk_output_f64(k, "log_sum_exp", rows);

    for (size_t row = 0; row < rows; row++) {
        const double *x = score + row * n;
        double *p = probability + row * n, largest = x[0], sum = 0;

        for (size_t i = 1; i < n; i++)
            largest = x[i] > largest ? x[i] : largest;
        for (size_t i = 0; i < n; i++) {
            p[i] = exp(x[i] - largest);
            sum += p[i];
        }
        for (size_t i = 0; i < n; i++)
            p[i] /= sum;
        log_sum[row] = largest + log(sum);
    }
}
