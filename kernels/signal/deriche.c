/*
 * Deriche's recursive smoothing of a float image: a causal and an anticausal second-order filter
 * along the rows, and then along the columns.
 * Sensitive to filter state that rotates through registers, forwards and backwards.
 */
#include <fpkernel.h>

/* Smooths each row of `image` into a column of `transposed`. */
static void smooth_rows(size_t n, const float *image, float *transposed)
{
    const float alpha = 0.5f, e = 0.60653066f; /* exp(-alpha) */
    const float gain = (1 - e) * (1 - e) / (1 + 2 * alpha * e - e * e);
    const float a1 = gain, a2 = gain * e * (alpha - 1), a3 = gain * e * (alpha + 1);
    const float a4 = -gain * e * e, b1 = 2 * e, b2 = -e * e;

    for (size_t i = 0; i < n; i++) {
        float x1 = 0, x2 = 0, y1 = 0, y2 = 0;
        for (size_t j = 0; j < n; j++) {
            float y = a1 * image[i * n + j] + a2 * x1 + b1 * y1 + b2 * y2;
            transposed[j * n + i] = y;
            x1 = image[i * n + j];
            y2 = y1;
            y1 = y;
        }
        x1 = y1 = y2 = 0;
        for (size_t j = n; j-- > 0;) {
            float y = a3 * x1 + a4 * x2 + b1 * y1 + b2 * y2;
            transposed[j * n + i] += y;
            x2 = x1;
            x1 = image[i * n + j];
            y2 = y1;
            y1 = y;
        }
    }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 19, 139, 1301);
    const float *image = fpk_input_f32(k, n * n, 0.0f, 255.0f);
    float *smooth = fpk_output_f32(k, "smooth", n * n);
    float *halfway = fpk_scratch(k, n * n * sizeof *halfway);

    smooth_rows(n, image, halfway);
    smooth_rows(n, halfway, smooth);
}
