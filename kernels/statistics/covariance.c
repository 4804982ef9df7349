/*
 * Sample covariance in two passes, of variables whose mean is a thousand times their spread.
 * Sensitive to the cancellation in x - mean: the one-pass formula would lose six digits.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t variables = fpk_size(k, 7, 41, 151), n = fpk_size(k, 29, 251, 2003);
    const double *x = fpk_input_f64(k, variables * n, 999.0, 1001.0);
    double *centred = fpk_output_f64(k, "centred", variables * n);
    double *covariance = fpk_output_f64(k, "covariance", variables * variables);

    for (size_t v = 0; v < variables; v++) {
        double sum = 0;
        for (size_t i = 0; i < n; i++)
            sum += x[v * n + i];
        double mean = sum / (double)n;
        for (size_t i = 0; i < n; i++)
            centred[v * n + i] = x[v * n + i] - mean;
    }
    for (size_t v = 0; v < variables; v++)
        for (size_t w = 0; w <= v; w++) {
            double sum = 0;
            for (size_t i = 0; i < n; i++)
                sum += centred[v * n + i] * centred[w * n + i];
            covariance[v * variables + w] = covariance[w * variables + v] = sum / (double)(n - 1);
        }
}
