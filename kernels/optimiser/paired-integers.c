/*
 * Converts pairs of 64-bit integers to float. Each lies just above a tie between two floats.
 * Sensitive to a vector conversion that goes through double, and so rounds twice.
 */
#include <fpkernel.h>

/* Without `used`, clang passes the two integers in registers at -O3, and converts them singly. */
__attribute__((noinline, used)) static void convert(float *restrict y,
                                                    const int64_t *restrict whole)
{
    y[0] = (float)whole[0];
    y[1] = (float)whole[1];
}

void fpk_kernel(struct fpk *k)
{
    size_t n = 2 * fpk_size(k, 37, 2003, 200003);
    const float *digits = fpk_input_f32(k, n, 0x1p23f, 0x1p24f);
    int64_t *whole = fpk_scratch(k, n * sizeof *whole);
    float *y = fpk_output_f32(k, "y", n);

    for (size_t i = 0; i < n; i++)
        whole[i] = ((2 * (int64_t)digits[i] + 1) << 36) + 1;
    for (size_t i = 0; i < n; i += 2)
        convert(y + i, whole + i);
}
