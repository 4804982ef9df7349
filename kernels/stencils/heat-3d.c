/*
 * Explicit steps of the heat equation in a cube, with a different conductivity along each axis.
 * Sensitive to second differences that cancel, which fast-math expands and regroups.
 */
#include <fpkernel.h>

static void advance(size_t n, const double *u, double *next)
{
    const double rx = 0.11, ry = 0.07, rz = 0.13;

    for (size_t x = 1; x + 1 < n; x++)
        for (size_t y = 1; y + 1 < n; y++)
            for (size_t z = 1; z + 1 < n; z++) {
                size_t at = (x * n + y) * n + z;
                next[at] = u[at] + rx * (u[at + n * n] - 2 * u[at] + u[at - n * n]) +
                           ry * (u[at + n] - 2 * u[at] + u[at - n]) +
                           rz * (u[at + 1] - 2 * u[at] + u[at - 1]);
            }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 6, 21, 93), cells = n * n * n;
    const double *start = fpk_input_f64(k, cells, 280.0, 320.0);
    double *u = fpk_output_f64(k, "temperature", cells);
    double *v = fpk_scratch(k, cells * sizeof *v);

    for (size_t i = 0; i < cells; i++)
        u[i] = v[i] = start[i];
    for (int step = 0; step < 6; step++) {
        advance(n, u, v);
        advance(n, v, u);
    }
}
