/*
 * The sRGB transfer curve in float, and a cube root written as a power.
 * Sensitive to the library's powf, and to fast-math's rewrites of powers with constant exponents.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 201, 15013, 1500007);
    const float *linear = fpk_input_f32(k, n, 0.01f, 1.0f);
    float *encoded = fpk_output_f32(k, "encoded", n);
    float *lightness = fpk_output_f32(k, "lightness", n);

    for (size_t i = 0; i < n; i++) {
        encoded[i] = 1.055f * powf(linear[i], 1 / 2.4f) - 0.055f;
        lightness[i] = 116 * powf(linear[i], 1 / 3.0f) - 16;
    }
}
