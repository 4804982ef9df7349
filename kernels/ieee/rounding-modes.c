/*
 * The same operations under each of the four rounding modes.
 * Sensitive to work that is moved across fesetround() or shared between modes, and to a library
 * routine that always rounds to nearest.
 */
#include <fenv.h>
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    static const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST};
    size_t n = fpk_size(k, 21, 1001, 100001);
    const double *x = fpk_input_f64(k, n, 0.1, 10.0);
    const double *y = fpk_input_f64(k, n, -0.7, 0.7);
    double *difference = fpk_output_f64(k, "difference", 4 * n);
    double *product = fpk_output_f64(k, "product", 4 * n);
    double *quotient = fpk_output_f64(k, "quotient", 4 * n);
    double *root = fpk_output_f64(k, "root", 4 * n);
    float *narrowed = fpk_output_f32(k, "narrowed", 4 * n);

    for (size_t m = 0; m < 4; m++) {
        fesetround(modes[m]);
        for (size_t i = 0; i < n; i++) {
            difference[m * n + i] = x[i] - y[i];
            product[m * n + i] = x[i] * y[i];
            quotient[m * n + i] = y[i] / x[i];
            root[m * n + i] = sqrt(x[i]);
            narrowed[m * n + i] = (float)y[i];
        }
    }
}
