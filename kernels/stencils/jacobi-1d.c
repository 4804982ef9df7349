/*
 * Jacobi smoothing in float: each point becomes the mean of itself and its two neighbours.
 * Sensitive to division by 3 becoming a multiplication, and to sums reused between neighbours.
 * It offers nothing to fuse.
 */
#include <fpkernel.h>

static void smooth(size_t n, const float *from, float *to)
{
    for (size_t i = 1; i + 1 < n; i++)
        to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 203, 10007, 1000003);
    const float *start = fpk_input_f32(k, n, 1.0f, 2.0f);
    float *u = fpk_output_f32(k, "u", n);
    float *v = fpk_scratch(k, n * sizeof *v);

    for (size_t i = 0; i < n; i++)
        u[i] = v[i] = start[i];
    for (int step = 0; step < 10; step++) {
        smooth(n, u, v);
        smooth(n, v, u);
    }
}
