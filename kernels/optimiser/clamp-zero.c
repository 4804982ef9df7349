/*
 * Keeps the negative part of each reading, of which every third is -0.
 * Sensitive to the select becoming a minimum instruction, which takes -0 to be below +0.
 */
#include <fpkernel.h>

__attribute__((noinline)) static float negative_part(float x)
{
    return x < 0 ? x : 0;
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 75, 4001, 400009);
    const float *reading = fpk_input_f32(k, n, -4.0f, 4.0f);
    float *y = fpk_output_f32(k, "y", n);

    for (size_t i = 0; i < n; i++)
        y[i] = negative_part(i % 3 == 0 ? -0.0f : reading[i]);
}
