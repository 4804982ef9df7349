/*
 * Sums the chosen terms of each block, from -0. In every third block none is chosen.
 * Sensitive to a vectoriser that adds +0 for each term that is passed over.
 */
#include <fpkernel.h>

enum {
    BLOCK = 16
};

__attribute__((noinline)) static double add_chosen(double sum, const double *term,
                                                   const int *chosen)
{
    for (int i = 0; i < BLOCK; i++)
        if (chosen[i])
            sum += term[i];
    return sum;
}

void fpk_kernel(struct fpk *k)
{
    size_t blocks = fpk_size(k, 12, 251, 25013), n = blocks * BLOCK;
    const double *term = fpk_input_f64(k, n, -1.0, 1.0);
    int *chosen = fpk_scratch(k, n * sizeof *chosen);
    double *sum = fpk_output_f64(k, "sum", blocks);

    for (size_t i = 0; i < n; i++)
        chosen[i] = i / BLOCK % 3 != 0 && term[i] > -0.5;
    for (size_t i = 0; i < blocks; i++)
        sum[i] = add_chosen(-0.0, term + i * BLOCK, chosen + i * BLOCK);
}
