/*
 * Products that underflow, computed once by the first thread and again by the whole team.
 * Sensitive to a worker thread whose flush-to-zero mode is not the variant's: `disagrees` must stay
 * zero whether the variant flushes or not. The ratios are normal numbers, which no mode may move.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 64, 2048, 204800);
    const double *x = fpk_input_f64(k, n, 1e-155, 2e-155);
    const double *y = fpk_input_f64(k, n, 1e-155, 2e-155);
    double *product = fpk_output_f64(k, "product", n);
    double *ratio = fpk_output_f64(k, "ratio", n);
    int32_t *disagrees = fpk_output_i32(k, "disagrees", n);
    double *alone = fpk_scratch(k, n * sizeof *alone);

    for (size_t i = 0; i < n; i++)
        alone[i] = x[i] * y[i];
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++) {
        product[i] = x[i] * y[i];
        ratio[i] = x[i] / y[i];
    }
    /* Compared as bytes, because a thread that flushes also reads a subnormal as zero. */
    const unsigned char *team = (const unsigned char *)product,
                        *first = (const unsigned char *)alone;
    for (size_t byte = 0; byte < n * sizeof *alone; byte++)
        disagrees[byte / sizeof *alone] |= team[byte] != first[byte];
}
