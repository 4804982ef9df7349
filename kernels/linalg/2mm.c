/*
 * Two chained products in float, D = alpha (A B) C + beta D, each entry a dot product.
 * Sensitive to the reordering of strided reductions, and to alpha being factored out of a sum.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const float alpha = 1.3f, beta = 0.7f;
    size_t n = fpk_size(k, 13, 53, 251);
    const float *a = fpk_input_f32(k, n * n, -1.0f, 1.0f);
    const float *b = fpk_input_f32(k, n * n, -1.0f, 1.0f);
    const float *c = fpk_input_f32(k, n * n, -1.0f, 1.0f);
    const float *d0 = fpk_input_f32(k, n * n, -1.0f, 1.0f);
    float *d = fpk_output_f32(k, "d", n * n);
    float *ab = fpk_scratch(k, n * n * sizeof *ab);

    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            float sum = 0;
            for (size_t p = 0; p < n; p++)
                sum += alpha * a[i * n + p] * b[p * n + j];
            ab[i * n + j] = sum;
        }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            float sum = beta * d0[i * n + j];
            for (size_t p = 0; p < n; p++)
                sum += ab[i * n + p] * c[p * n + j];
            d[i * n + j] = sum;
        }
}
