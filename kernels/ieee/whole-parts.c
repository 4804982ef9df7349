/*
 * Rounds numbers of every magnitude from 1/8 up to whole ones, toward zero and both infinities.
 * Sensitive to a mask of fraction bits that is wrong for some exponents.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 75, 4001, 400009);
    const double *digits = fpk_input_f64(k, n, -2.0, 2.0);
    double *truncated = fpk_output_f64(k, "trunc", n);
    double *lower = fpk_output_f64(k, "floor", n);
    double *upper = fpk_output_f64(k, "ceil", n);

    double scale = 0.125;
    for (size_t i = 0; i < n; i++) {
        double x = digits[i] * scale;
        truncated[i] = trunc(x);
        lower[i] = floor(x);
        upper[i] = ceil(x);
        scale = scale < 0x1p55 ? scale * 2 : scale < 0x1p900 ? scale * 0x1p67 : 0.125;
    }
}
