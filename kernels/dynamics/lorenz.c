/*
 * The Lorenz attractor in float, by Euler's method, for thirty units of time.
 * Sensitive to everything: chaos grows one wrong last bit until no digit agrees.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const float sigma = 10, rho = 28, beta = 8.0f / 3, dt = 0.01f;
    size_t n = fpk_size(k, 2, 32, 3200);
    const float *start = fpk_input_f32(k, 3 * n, 5.0f, 15.0f);
    float *end = fpk_output_f32(k, "end", 3 * n);

    for (size_t i = 0; i < n; i++) {
        float x = start[3 * i], y = start[3 * i + 1], z = start[3 * i + 2];
        for (int step = 0; step < 3000; step++) {
            float dx = sigma * (y - x), dy = x * (rho - z) - y, dz = x * y - beta * z;
            x += dt * dx;
            y += dt * dy;
            z += dt * dz;
        }
        end[3 * i] = x;
        end[3 * i + 1] = y;
        end[3 * i + 2] = z;
    }
}
