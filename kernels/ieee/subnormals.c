/*
 * Gradual underflow: operands and results on both sides of the smallest normal number.
 * Sensitive to flushing of results, to subnormal inputs read as zero, and to a result that is
 * rounded twice, once to 53 bits and again to a subnormal's fewer.
 */
#include <float.h>
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 75, 1500, 150000);
    const double *x = fpk_input_f64(k, n, 1.0, 2.0);
    const double *y = fpk_input_f64(k, n, 1.0, 2.0);
    double *difference = fpk_output_f64(k, "difference", n);
    double *product = fpk_output_f64(k, "product", n);
    double *restored = fpk_output_f64(k, "scaled_back", n);
    float *narrowed = fpk_output_f32(k, "narrowed", n);
    double *widened = fpk_output_f64(k, "widened", n);

    for (size_t i = 0; i < n; i++) {
        double a = x[i] * DBL_MIN, b = y[i] * DBL_MIN;
        difference[i] = a - b;
        product[i] = a * (y[i] / 4);
        restored[i] = difference[i] / b;
        narrowed[i] = (float)(x[i] * 0x1p-140);
        widened[i] = (double)(narrowed[i] * (float)y[i]);
    }
}
