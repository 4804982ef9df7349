/*
 * Which side of a line a point is on, for points placed on the line as nearly as double allows.
 * Sensitive to contraction of a b - c d: the determinant is all rounding error, and a fused
 * product changes its sign.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 100, 10000, 1000000);
    const double *a = fpk_input_f64(k, 2 * n, -1.0, 1.0);
    const double *b = fpk_input_f64(k, 2 * n, 2.0, 4.0);
    const double *along = fpk_input_f64(k, n, 0.0, 1.0);
    double *determinant = fpk_output_f64(k, "determinant", n);
    int32_t *side = fpk_output_i32(k, "side", n);

    for (size_t i = 0; i < n; i++) {
        double ax = a[i], ay = a[n + i], bx = b[i], by = b[n + i];
        double px = ax + along[i] * (bx - ax), py = ay + along[i] * (by - ay);
        determinant[i] = (bx - ax) * (py - ay) - (by - ay) * (px - ax);
        side[i] = (determinant[i] > 0) - (determinant[i] < 0);
    }
}
