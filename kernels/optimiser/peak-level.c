/*
 * The peak of each block of 16-bit samples, as a double.
 * Sensitive to a vectoriser that mishandles an fmax reduction whose operand is widened.
 */
#include <fpkernel.h>
#include <math.h>

enum {
    BLOCK = 32
};

__attribute__((noinline)) static double peak_of(const short *sample, double peak)
{
    for (int i = 0; i < BLOCK; i++)
        peak = fmax(peak, (double)sample[i]);
    return peak;
}

void fpk_kernel(struct fpk *k)
{
    size_t blocks = fpk_size(k, 8, 127, 12007), n = blocks * BLOCK;
    const double *level = fpk_input_f64(k, n, -30000.0, 30000.0);
    short *sample = fpk_scratch(k, n * sizeof *sample);
    double *peak = fpk_output_f64(k, "peak", blocks);

    for (size_t i = 0; i < n; i++)
        sample[i] = (short)level[i];
    for (size_t i = 0; i < blocks; i++)
        peak[i] = peak_of(sample + i * BLOCK, level[i]);
}
