/*
 * One level of the Cohen-Daubechies-Feauveau 9/7 wavelet transform in float, by lifting in place.
 * Sensitive to interleaved loads and stores: each step updates every second sample from the others.
 */
#include <fpkernel.h>

static void lift(size_t n, float *x, size_t first, float weight)
{
    for (size_t i = first; i + 1 < n; i += 2)
        x[i] += weight * (x[i - 1] + x[i + 1]);
}

void fpk_kernel(struct fpk *k)
{
    const float scale = 1.1496044f;
    size_t n = fpk_size(k, 402, 30002, 3000002);
    const float *samples = fpk_input_f32(k, n, -1.0f, 1.0f);
    float *x = fpk_output_f32(k, "coefficients", n);

    for (size_t i = 0; i < n; i++)
        x[i] = samples[i];
    lift(n, x, 1, -1.5861343f);
    lift(n, x, 2, -0.05298012f);
    lift(n, x, 1, 0.8829111f);
    lift(n, x, 2, 0.44350687f);
    for (size_t i = 0; i < n; i += 2) {
        x[i] *= scale;
        x[i + 1] /= scale;
    }
}
