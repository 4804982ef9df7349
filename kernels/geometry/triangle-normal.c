/*
 * The unit normal of each triangle, in float. Every fifth one has collapsed, and keeps a zero
 * normal. Sensitive to the guard `length != 0`: a compiler that divides first and selects
 * afterwards raises an exception that the source does not, which `--traps` reports.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 53, 5003, 500009);
    const float *a = fpk_input_f32(k, 3 * n, -0.3f, 0.3f);
    const float *b = fpk_input_f32(k, 3 * n, -0.3f, 0.3f);
    const float *c = fpk_input_f32(k, 3 * n, -0.3f, 0.3f);
    float *normal = fpk_output_f32(k, "normal", 3 * n);
    float *u = fpk_output_f32(k, "edge", 3 * n);

    /* The corners scatter about (0, 0, 0), (2, 0, 0) and (0, 2, 0), so no triangle is a sliver. */
    for (size_t i = 0; i < n; i++)
        if (i % 5 != 0) {
            u[i] = 2 + b[i] - a[i];
            u[n + i] = b[n + i] - a[n + i];
            u[2 * n + i] = b[2 * n + i] - a[2 * n + i];
        }
    for (size_t i = 0; i < n; i++) {
        float ux = u[i], uy = u[n + i], uz = u[2 * n + i];
        float vx = c[i] - a[i], vy = 2 + c[n + i] - a[n + i], vz = c[2 * n + i] - a[2 * n + i];
        float x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
        float length = sqrtf(x * x + y * y + z * z);
        if (length != 0) {
            x /= length;
            y /= length;
            z /= length;
        }
        normal[i] = x;
        normal[n + i] = y;
        normal[2 * n + i] = z;
    }
}
