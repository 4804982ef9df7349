/*
 * Marks the readings that are missing, of which every fifth is a NaN.
 * Sensitive to a vector comparison whose operands are swapped as if none could be a NaN.
 */
#include <fpkernel.h>
#include <math.h>

__attribute__((noinline)) static void mark(float *restrict missing, const float *restrict x,
                                           size_t n)
{
    for (size_t i = 0; i < n; i++)
        missing[i] = x[i] != x[i] ? 1.0f : 0.0f;
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 75, 4001, 400009);
    const float *reading = fpk_input_f32(k, n, -4.0f, 4.0f);
    float *x = fpk_scratch(k, n * sizeof *x);

    for (size_t i = 0; i < n; i++)
        x[i] = i % 5 == 0 ? NAN : reading[i];
    mark(fpk_output_f32(k, "missing", n), x, n);
}
