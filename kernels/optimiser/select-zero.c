/*
 * Clamps readings at zero in four ways that differ only in which zero comes out.
 * Sensitive to a select being rewritten as a minimum, a maximum or a comparison that includes
 * equality. Every third reading is +0 or -0.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 75, 4001, 400009);
    const double *reading = fpk_input_f64(k, n, -1.0, 1.0);
    double *below_minus = fpk_output_f64(k, "below_to_minus_zero", n);
    double *below_plus = fpk_output_f64(k, "below_to_plus_zero", n);
    double *above_minus = fpk_output_f64(k, "above_to_minus_zero", n);
    double *equal_plus = fpk_output_f64(k, "equal_to_plus_zero", n);
    double *x = fpk_scratch(k, n * sizeof *x);

    for (size_t i = 0; i < n; i++)
        x[i] = (i % 3 == 0 ? 0 : 0.7) * reading[i];
    for (size_t i = 0; i < n; i++) {
        double r = x[i];
        below_minus[i] = r < 0 ? -0.0 : r;
        below_plus[i] = r < 0 ? 0.0 : r;
        above_minus[i] = r > 0 ? -0.0 : r;
        equal_plus[i] = r == 0 ? 0.0 : r;
    }
}
