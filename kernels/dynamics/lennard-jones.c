/*
 * Lennard-Jones forces and energies in float, for atoms near the sites of a square lattice. The
 * cut-off falls between two shells of neighbours, so no rounding can move a pair across it.
 * Sensitive to a masked reduction, and to a reciprocal that is raised to the seventh power.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    const float spacing = 1.1f, cutoff = 1.9f;
    size_t side = fpk_size(k, 7, 19, 61), n = side * side;
    const float *offset = fpk_input_f32(k, 2 * n, -0.05f, 0.05f);
    float *force = fpk_output_f32(k, "force", 2 * n);
    float *energy = fpk_output_f32(k, "energy", n);
    int32_t *column = fpk_scratch(k, 2 * n * sizeof *column), *row = column + n;

    for (size_t i = 0; i < n; i++) {
        column[i] = (int32_t)(i % side);
        row[i] = (int32_t)(i / side);
    }
    for (size_t i = 0; i < n; i++) {
        float fx = 0, fy = 0, potential = 0;
        for (size_t j = 0; j < n; j++) {
            float dx = spacing * (float)(column[i] - column[j]) + (offset[i] - offset[j]);
            float dy = spacing * (float)(row[i] - row[j]) + (offset[n + i] - offset[n + j]);
            float r2 = dx * dx + dy * dy;
            if (j != i && r2 < cutoff * cutoff) {
                float s2 = 1 / r2, s6 = s2 * s2 * s2;
                float push = 24 * s2 * s6 * (2 * s6 - 1);
                fx += push * dx;
                fy += push * dy;
                potential += 4 * s6 * (s6 - 1);
            }
        }
        force[i] = fx;
        force[n + i] = fy;
        energy[i] = potential;
    }
}
