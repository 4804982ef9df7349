/*
 * Drops the fraction of _Float16 values by way of int. Many are above 32767.
 * Sensitive to the two conversions being done in a register of 16 bits.
 */
#include <fpkernel.h>

__attribute__((noinline)) static void drop_fraction(_Float16 *y, const _Float16 *x)
{
    *y = (_Float16)(int)*x;
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 67, 2003, 200003);
    const _Float16 *x = fpk_input_f16(k, n, -65000.0, 65000.0);
    _Float16 *y = fpk_output_f16(k, "y", n);

    for (size_t i = 0; i < n; i++)
        drop_fraction(y + i, x + i);
}
