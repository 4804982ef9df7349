/*
 * Knuth's two-sum in float: a + b, and the exact error of that addition, whichever is larger.
 * Sensitive to reassociation, and to excess precision: each step must round to float.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 203, 15013, 1500007);
    const float *a = fpk_input_f32(k, n, -3.0f, 3.0f);
    const float *b = fpk_input_f32(k, n, -0.7f, 0.7f);
    float *sum = fpk_output_f32(k, "sum", n);
    float *error = fpk_output_f32(k, "error", n);

    for (size_t i = 0; i < n; i++) {
        float s = a[i] + b[i];
        float b_part = s - a[i], a_part = s - b_part;
        sum[i] = s;
        error[i] = (a[i] - a_part) + (b[i] - b_part);
    }
}
