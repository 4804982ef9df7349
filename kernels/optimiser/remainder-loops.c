/*
 * Float dot products of every length from 0 to 70, from every alignment.
 * Sensitive to the peeled, masked and leftover iterations around a vector loop. All terms are
 * positive and alike, so one that is dropped or counted twice shows at once.
 */
#include <fpkernel.h>

#define LENGTHS ((size_t)71)

void fpk_kernel(struct fpk *k)
{
    size_t starts = fpk_size(k, 8, 160, 16000);
    const float *x = fpk_input_f32(k, starts + LENGTHS, 1.0f, 2.0f);
    const float *y = fpk_input_f32(k, LENGTHS, 1.0f, 2.0f);
    float *dot = fpk_output_f32(k, "dot", starts * LENGTHS);

    for (size_t start = 0; start < starts; start++)
        for (size_t length = 0; length < LENGTHS; length++) {
            float sum = 0;
            for (size_t i = 0; i < length; i++)
                sum += x[start + i] * y[i];
            dot[start * LENGTHS + length] = sum;
        }
}
