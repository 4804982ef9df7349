/*
 * Converts whole numbers to _Float16, in which about half of them overflow, and asks which are
 * finite. Sensitive to an optimiser that takes every converted integer to be finite.
 */
#include <fpkernel.h>
#include <math.h>

__attribute__((noinline)) static int fits(int32_t whole)
{
    return isfinite((float)(_Float16)whole) != 0;
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 67, 2003, 200003);
    const double *level = fpk_input_f64(k, n, -131000.0, 131000.0);
    _Float16 *half = fpk_output_f16(k, "half", n);
    int16_t *finite = fpk_output_i16(k, "finite", n);

    for (size_t i = 0; i < n; i++) {
        half[i] = (_Float16)(int32_t)level[i];
        finite[i] = (int16_t)fits((int32_t)level[i]);
    }
}
