/*
 * Softened gravity between all pairs of bodies, advanced by four symplectic Euler steps.
 * Sensitive to 1 / (r^2 sqrt(r^2)), and to three force sums that share a loop.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    const double dt = 0.01, softening = 0.05;
    size_t n = fpk_size(k, 13, 109, 1103);
    const double *start = fpk_input_f64(k, 3 * n, -1.0, 1.0);
    const double *mass = fpk_input_f64(k, n, 0.01, 0.02);
    double *x = fpk_output_f64(k, "position", 3 * n), *y = x + n, *z = y + n;
    double *vx = fpk_output_f64(k, "velocity", 3 * n), *vy = vx + n, *vz = vy + n;

    for (size_t i = 0; i < 3 * n; i++)
        x[i] = start[i];
    for (int step = 0; step < 4; step++) {
        for (size_t i = 0; i < n; i++) {
            double ax = 0, ay = 0, az = 0;
            for (size_t j = 0; j < n; j++) {
                double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
                double r2 = dx * dx + dy * dy + dz * dz + softening;
                double pull = mass[j] / (r2 * sqrt(r2));
                ax += pull * dx;
                ay += pull * dy;
                az += pull * dz;
            }
            vx[i] += dt * ax;
            vy[i] += dt * ay;
            vz[i] += dt * az;
        }
        for (size_t i = 0; i < 3 * n; i++)
            x[i] += dt * vx[i];
    }
}
