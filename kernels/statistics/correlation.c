/*
 * Pearson's correlation matrix in float, from standardised variables.
 * Sensitive to the estimate instructions that fast-math uses for float square roots and quotients.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t variables = fpk_size(k, 9, 41, 211), n = fpk_size(k, 43, 251, 1009);
    const float *x = fpk_input_f32(k, variables * n, -1.0f, 3.0f);
    float *z = fpk_output_f32(k, "standardised", variables * n);
    float *correlation = fpk_output_f32(k, "correlation", variables * variables);

    for (size_t v = 0; v < variables; v++) {
        float sum = 0, squares = 0;
        for (size_t i = 0; i < n; i++)
            sum += x[v * n + i];
        float mean = sum / (float)n;
        for (size_t i = 0; i < n; i++)
            squares += (x[v * n + i] - mean) * (x[v * n + i] - mean);
        float deviation = sqrtf(squares / (float)n);
        for (size_t i = 0; i < n; i++)
            z[v * n + i] = (x[v * n + i] - mean) / deviation;
    }
    for (size_t v = 0; v < variables; v++)
        for (size_t w = 0; w <= v; w++) {
            float sum = 0;
            for (size_t i = 0; i < n; i++)
                sum += z[v * n + i] * z[w * n + i];
            correlation[v * variables + w] = correlation[w * variables + v] = sum / (float)n;
        }
}
