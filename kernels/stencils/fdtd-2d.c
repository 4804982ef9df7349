/*
 * Yee's scheme for Maxwell's equations in two dimensions, in float.
 * Sensitive to a product with a difference, c (a - b). The scheme has no damping, so every
 * rounding error stays in the fields.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const float courant = 0.6f;
    size_t n = fpk_size(k, 15, 67, 661);
    const float *start = fpk_input_f32(k, n * n, -1.0f, 1.0f);
    float *ex = fpk_output_f32(k, "ex", n * n);
    float *ey = fpk_output_f32(k, "ey", n * n);
    float *hz = fpk_output_f32(k, "hz", n * n);

    for (size_t i = 0; i < n * n; i++)
        hz[i] = start[i];
    for (int step = 0; step < 20; step++) {
        for (size_t i = 1; i < n; i++)
            for (size_t at = i * n + 1; at < (i + 1) * n; at++) {
                ex[at] += courant * (hz[at] - hz[at - n]);
                ey[at] -= courant * (hz[at] - hz[at - 1]);
            }
        for (size_t i = 0; i + 1 < n; i++)
            for (size_t at = i * n; at + 1 < (i + 1) * n; at++)
                hz[at] += courant * ((ex[at + n] - ex[at]) - (ey[at + 1] - ey[at]));
    }
}
