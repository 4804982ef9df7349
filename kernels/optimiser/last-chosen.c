/*
 * The moment, index times weight, of the last element of each block that reaches its limit.
 * Sensitive to a fast-math vectoriser that takes the conditional assignment for a reduction.
 */
#include <fpkernel.h>

enum {
    BLOCK = 64
};

__attribute__((noinline, used)) static float last_moment(const float *weight, const float *limit,
                                                         int count)
{
    float moment = 0.5f;
    for (int i = 0; i < count; i++)
        if (limit[i] >= weight[i])
            moment = (float)i * weight[i];
    return moment;
}

void fpk_kernel(struct fpk *k)
{
    size_t blocks = fpk_size(k, 4, 61, 6007), n = blocks * BLOCK;
    const float *weight = fpk_input_f32(k, n, 1.0f, 2.0f);
    const float *limit = fpk_input_f32(k, n, 1.0f, 2.0f);
    float *moment = fpk_output_f32(k, "moment", blocks);

    for (size_t i = 0; i < blocks; i++)
        moment[i] = last_moment(weight + i * BLOCK, limit + i * BLOCK, BLOCK);
}
