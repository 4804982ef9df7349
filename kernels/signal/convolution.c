/*
 * A 31-tap finite impulse response filter on float samples, accumulated in double.
 * Sensitive to the accumulator's width: the products are exact in double, and only their order
 * can move the sum. Narrowing them to float is a bug.
 */
#include <fpkernel.h>

enum {
    TAPS = 31
};

void fpk_kernel(struct fpk *k)
{
    const double gain = 0.7, offset = 0.1;
    size_t n = fpk_size(k, 200, 8000, 800000);
    const float *x = fpk_input_f32(k, n + TAPS - 1, -1.0f, 1.0f);
    const float *h = fpk_input_f32(k, TAPS, -0.3f, 0.3f);
    double *y = fpk_output_f64(k, "y", n);

    for (size_t i = 0; i < n; i++) {
        double sum = 0;
        for (size_t j = 0; j < TAPS; j++)
            sum += (double)h[j] * (double)x[i + TAPS - 1 - j];
        y[i] = gain * sum + offset;
    }
}
