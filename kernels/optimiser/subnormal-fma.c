/*
 * Fused sums of subnormal floats, four at a time. Each is exact, so even an fmaf() that rounds
 * twice is right. Sensitive to a vector instruction that flushes to zero, as AltiVec's vmaddfp
 * does.
 */
#include <fpkernel.h>
#include <math.h>

__attribute__((noinline)) static void spread(float *restrict above, float *restrict below,
                                             const float *restrict a, const float *restrict gain)
{
    for (int i = 0; i < 4; i++) {
        above[i] = fmaf(a[i], gain[i], a[i]);
        below[i] = fmaf(a[i], gain[i], -a[i]);
    }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = 4 * fpk_size(k, 16, 1009, 100003);
    const float *a = fpk_input_f32(k, n, 0x1p-140f, 0x1p-130f);
    float *gain = fpk_scratch(k, n * sizeof *gain);
    float *above = fpk_output_f32(k, "above", n);
    float *below = fpk_output_f32(k, "below", n);

    for (size_t i = 0; i < n; i++)
        gain[i] = (float)(2 + i % 7);
    for (size_t i = 0; i < n; i += 4)
        spread(above + i, below + i, a + i, gain + i);
}
