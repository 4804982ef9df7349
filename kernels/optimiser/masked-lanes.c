/*
 * Takes each value from one of two arrays, four at a time, as a narrower flag says.
 * Sensitive to a vectoriser that loads under another lane's mask.
 */
#include <fpkernel.h>

__attribute__((noinline)) static void blend(double *restrict y, const double *restrict a,
                                            const double *restrict b, const int *restrict flag,
                                            size_t n)
{
    for (size_t i = 0; i < n / 4; i++) {
        y[4 * i] = flag[4 * i] ? b[4 * i] : a[4 * i];
        y[4 * i + 1] = flag[4 * i + 1] ? b[4 * i + 1] : a[4 * i + 1];
        y[4 * i + 2] = flag[4 * i + 2] ? b[4 * i + 2] : a[4 * i + 2];
        y[4 * i + 3] = flag[4 * i + 3] ? b[4 * i + 3] : a[4 * i + 3];
    }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = 4 * fpk_size(k, 24, 1009, 100003);
    const double *a = fpk_input_f64(k, n, -1.0, 1.0);
    const double *b = fpk_input_f64(k, n, -1.0, 1.0);
    int *flag = fpk_scratch(k, n * sizeof *flag);
    double *y = fpk_output_f64(k, "y", n);

    for (size_t i = 0; i < n; i++)
        flag[i] = a[i] < b[i];
    blend(y, a, b, flag, n);
}
