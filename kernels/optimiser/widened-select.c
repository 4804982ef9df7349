/*
 * Widens each reading to double and keeps its negative part. Every third reading is -0.
 * Sensitive to the comparison and the select being narrowed as if the two zeros were one.
 */
#include <fpkernel.h>

__attribute__((noinline)) static void clip(double *restrict y, const float *restrict x)
{
    *y = (double)*x > 0.0 ? 0.0 : (double)*x;
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 75, 4001, 400009);
    const float *reading = fpk_input_f32(k, n, -4.0f, 4.0f);
    float *x = fpk_scratch(k, n * sizeof *x);
    double *y = fpk_output_f64(k, "y", n);

    for (size_t i = 0; i < n; i++)
        x[i] = i % 3 == 0 ? -0.0f : reading[i];
    for (size_t i = 0; i < n; i++)
        clip(y + i, x + i);
}
