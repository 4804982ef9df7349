/*
 * A tensor times a matrix along its last index, in float: out[r][q][p] = sum A[r][q][s] C[s][p].
 * Sensitive to complete unrolling and straight-line vectorisation: the inner extents are constants.
 */
#include <fpkernel.h>

#define ORDER ((size_t)6)

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 7, 53, 601);
    const float *a = fpk_input_f32(k, n * n * ORDER, -1.0f, 1.0f);
    const float *c = fpk_input_f32(k, ORDER * ORDER, -1.0f, 1.0f);
    float *out = fpk_output_f32(k, "out", n * n * ORDER);

    for (size_t r = 0; r < n; r++)
        for (size_t q = 0; q < n; q++) {
            size_t fibre = (r * n + q) * ORDER;
            for (size_t p = 0; p < ORDER; p++) {
                float sum = 0;
                for (size_t s = 0; s < ORDER; s++)
                    sum += a[fibre + s] * c[s * ORDER + p];
                out[fibre + p] = sum;
            }
        }
}
