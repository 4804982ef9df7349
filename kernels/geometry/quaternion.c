/*
 * Composes rotations as Hamilton products, renormalising each result.
 * Sensitive to four sums of four products with mixed signs, and to four divisions that share a
 * root.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 40, 3000, 300000);
    const double *left = fpk_input_f64(k, 4 * n, -1.0, 1.0);
    const double *right = fpk_input_f64(k, 4 * n, -1.0, 1.0);
    double *rotation = fpk_output_f64(k, "rotation", 4 * n);

    for (size_t i = 0; i < n; i++) {
        const double *p = left + 4 * i, *q = right + 4 * i;
        double w = p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3];
        double x = p[0] * q[1] + p[1] * q[0] + p[2] * q[3] - p[3] * q[2];
        double y = p[0] * q[2] - p[1] * q[3] + p[2] * q[0] + p[3] * q[1];
        double z = p[0] * q[3] + p[1] * q[2] - p[2] * q[1] + p[3] * q[0];
        double length = sqrt(w * w + x * x + y * y + z * z);
        rotation[i] = w / length;
        rotation[n + i] = x / length;
        rotation[2 * n + i] = y / length;
        rotation[3 * n + i] = z / length;
    }
}
