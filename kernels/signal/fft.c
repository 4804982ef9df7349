/*
 * Radix-2 fast Fourier transform, by decimation in frequency, left in bit-reversed order.
 * The roots of unity come from the half-angle formulas, so no libm is involved.
 * Sensitive to contraction in the butterflies' complex products.
 */
#include <fpkernel.h>
#include <math.h>

/* w[j] = exp(-2 pi i j / n), for j < n / 2. */
static void roots_of_unity(size_t n, double *w_re, double *w_im)
{
    double cosine = 0, sine = -1;

    w_re[0] = 1;
    for (size_t step = n / 4; step > 0; step /= 2) {
        for (size_t j = 0; j < n / 2; j += 2 * step) {
            w_re[j + step] = w_re[j] * cosine - w_im[j] * sine;
            w_im[j + step] = w_re[j] * sine + w_im[j] * cosine;
        }
        cosine = sqrt((1 + cosine) / 2);
        sine /= 2 * cosine;
    }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 128, 4096, 524288);
    const double *x_re = fpk_input_f64(k, n, -1.0, 1.0);
    const double *x_im = fpk_input_f64(k, n, -1.0, 1.0);
    double *re = fpk_output_f64(k, "real", n);
    double *im = fpk_output_f64(k, "imaginary", n);
    double *w_re = fpk_scratch(k, n * sizeof *w_re), *w_im = w_re + n / 2;

    roots_of_unity(n, w_re, w_im);
    for (size_t i = 0; i < n; i++) {
        re[i] = x_re[i];
        im[i] = x_im[i];
    }
    for (size_t half = n / 2, stride = 1; half > 0; half /= 2, stride *= 2)
        for (size_t block = 0; block < n; block += 2 * half)
            for (size_t j = 0; j < half; j++) {
                size_t top = block + j, bottom = top + half;
                double d_re = re[top] - re[bottom], d_im = im[top] - im[bottom];
                re[top] += re[bottom];
                im[top] += im[bottom];
                re[bottom] = d_re * w_re[j * stride] - d_im * w_im[j * stride];
                im[bottom] = d_re * w_im[j * stride] + d_im * w_re[j * stride];
            }
}
