/*
 * Trapezoid integrals and a running blend, in loops marked with FPK_UNROLL.
 * Sensitive to an unroll pragma being taken as leave to split the accumulator. The trip counts
 * are no multiples of the factors.
 */
#include <fpkernel.h>

enum {
    CURVES = 6
};

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 39, 2003, 200003);
    const double *width = fpk_input_f64(k, n, 0.1, 0.2);
    const double *height = fpk_input_f64(k, CURVES * n, 1.0, 3.0);
    double *area = fpk_output_f64(k, "area", CURVES);
    double *blend = fpk_output_f64(k, "blend", CURVES * n);

    for (size_t curve = 0; curve < CURVES; curve++) {
        const double *y = height + curve * n;
        double sum = 0, level = y[0];

        FPK_UNROLL(4)
        for (size_t i = 1; i < n; i++)
            sum += width[i] * (y[i - 1] + y[i]);
        area[curve] = sum / 2;
        FPK_UNROLL(8)
        for (size_t i = 0; i < n; i++) {
            level += width[i] * (y[i] - level);
            blend[curve * n + i] = level;
        }
    }
}
