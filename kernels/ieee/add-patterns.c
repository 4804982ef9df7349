/*
 * Sums of patterned doubles at every exponent gap that can affect the result, with like and
 * unlike signs. Sensitive to the alignment shift and the guard and sticky bits of an adder, above
 * all a software one, which works in 32-bit halves.
 */
#include "operands.h"
#include <fpkernel.h>

#define GAPS ((size_t)56)

void fpk_kernel(struct fpk *k)
{
    size_t rounds = fpk_size(k, 4, 196, 19600);
    double *sum = fpk_output_f64(k, "sum", rounds * GAPS);
    double *difference = fpk_output_f64(k, "difference", rounds * GAPS);

    for (size_t round = 0; round < rounds; round++)
        for (unsigned gap = 0; gap < GAPS; gap++) {
            size_t i = round * GAPS + gap;
            double a = make_double(i % 3 == 0, 1039, pattern(round, i, 52));
            double b = make_double(0, 1039 - gap, pattern(1 + round / PATTERN_KINDS, 3 * i, 52));
            sum[i] = a + b;
            difference[i] = a - b;
        }
}
