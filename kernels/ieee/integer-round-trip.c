/*
 * Takes 64-bit integers to float and back, which keeps 24 of their bits.
 * Sensitive to a cast that rounds nothing because the value waits in a wider register.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 75, 4001, 400009);
    const double *level = fpk_input_f64(k, n, -0x1p50, 0x1p50);
    int64_t *whole = fpk_scratch(k, n * sizeof *whole);
    int64_t *rounded = fpk_output_i64(k, "rounded", n);

    for (size_t i = 0; i < n; i++)
        whole[i] = (int64_t)level[i] | 1;
    for (size_t i = 0; i < n; i++)
        rounded[i] = (int64_t)(float)whole[i];
}
