/*
 * The sum of two matrix-vector products in float, y = alpha A x + beta B x.
 * Sensitive to two reductions that share a loop and a load, each split across vector lanes.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const float alpha = 1.9f, beta = -0.6f;
    size_t n = fpk_size(k, 27, 211, 2003);
    const float *a = fpk_input_f32(k, n * n, -1.0f, 1.0f);
    const float *b = fpk_input_f32(k, n * n, -1.0f, 1.0f);
    const float *x = fpk_input_f32(k, n, -1.0f, 1.0f);
    float *y = fpk_output_f32(k, "y", n);

    for (size_t i = 0; i < n; i++) {
        float ax = 0, bx = 0;
        for (size_t j = 0; j < n; j++) {
            ax += a[i * n + j] * x[j];
            bx += b[i * n + j] * x[j];
        }
        y[i] = alpha * ax + beta * bx;
    }
}
