/*
 * The magnitude of each reading's positive part. Every third reading is -0, for which fmaxf() may
 * return either zero. Sensitive to fabsf() being dropped as if it could only return +0.
 */
#include <fpkernel.h>
#include <math.h>

__attribute__((noinline)) static float rectify(float x)
{
    return fabsf(fmaxf(x, 0.0f));
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 75, 4001, 400009);
    const float *reading = fpk_input_f32(k, n, -4.0f, 4.0f);
    float *y = fpk_output_f32(k, "y", n);

    for (size_t i = 0; i < n; i++)
        y[i] = rectify(i % 3 == 0 ? -0.0f : reading[i]);
}
