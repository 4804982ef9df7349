/*
 * The negation of a fused sum of small whole numbers, every third of which cancels exactly.
 * Sensitive to the negation moving inside the sum, which gives +0 for -0.
 */
#include <fpkernel.h>
#include <math.h>

__attribute__((noinline)) static float negated_sum(float a, float b, float c)
{
    return -fmaf(a, b, c);
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 75, 4001, 400009);
    const float *left = fpk_input_f32(k, n, 1.0f, 100.0f);
    const float *right = fpk_input_f32(k, n, 1.0f, 100.0f);
    float *y = fpk_output_f32(k, "y", n);

    for (size_t i = 0; i < n; i++) {
        int a = (int)left[i], b = (int)right[i];
        y[i] = negated_sum((float)a, (float)b, (float)((int)(i % 3) - a * b));
    }
}
