/*
 * Symmetric rank-k update in float, the lower triangle of C = alpha A A' + beta C.
 * Sensitive to unit-stride dot products, the widest that a vectoriser makes, and on the diagonal
 * to both operands being the same row.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const float alpha = 0.9f, beta = 1.1f;
    size_t n = fpk_size(k, 13, 67, 331), m = 2 * n + 9;
    const float *a = fpk_input_f32(k, n * m, -1.0f, 1.0f);
    const float *c0 = fpk_input_f32(k, n * n, -1.0f, 1.0f);
    float *c = fpk_output_f32(k, "c", n * n);

    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            float dot = 0;
            for (size_t p = 0; p < m; p++)
                dot += a[i * m + p] * a[j * m + p];
            c[i * n + j] = alpha * dot + beta * c0[i * n + j];
        }
}
