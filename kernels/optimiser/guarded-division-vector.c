/*
 * Van Leer's slope limiter in float, 2 a b / (a + b) where a and b have one sign, and else zero.
 * The profile has flat stretches, where a + b is zero.
 * Sensitive to a vector division that runs in every lane: the masked lanes must leave no NaN,
 * and under `--traps` no exception.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 301, 20011, 2000003);
    const float *noise = fpk_input_f32(k, n, -1.0f, 1.0f);
    float *jump = fpk_output_f32(k, "jump", n);
    float *slope = fpk_output_f32(k, "slope", n);
    float *u = fpk_scratch(k, n * sizeof *u);

    for (size_t i = 0; i < n; i++)
        u[i] = noise[i] > 0 ? noise[i] : 0;
    for (size_t i = 1; i < n; i++)
        jump[i] = u[i] - u[i - 1];
    for (size_t i = 1; i + 1 < n; i++) {
        float a = jump[i], b = jump[i + 1];
        slope[i] = a * b > 0 ? 2 * a * b / (a + b) : 0;
    }
}
