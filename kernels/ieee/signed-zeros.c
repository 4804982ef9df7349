/*
 * Expressions that look like identities, on operands of which many are +0 or -0.
 * Sensitive to the folds that only -fno-signed-zeros allows, such as x + 0 = x and -(x - y) = y -
 * x.
 */
#include <fpkernel.h>
#include <math.h>

/* +0, -0, v or -v, by the two low bits of `choice`. */
static double operand(size_t choice, double v)
{
    double magnitude = choice & 2 ? v : 0.0;
    return choice & 1 ? -magnitude : magnitude;
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 48, 2048, 204800);
    const double *v = fpk_input_f64(k, n, 0.5, 2.0);
    double *plus_zero = fpk_output_f64(k, "x_plus_0", n);
    double *from_zero = fpk_output_f64(k, "0_minus_x", n);
    double *times_zero = fpk_output_f64(k, "x_times_0", n);
    double *negated_sum = fpk_output_f64(k, "minus_x_minus_y", n);
    double *negated_difference = fpk_output_f64(k, "negated_difference", n);
    double *negated_mad = fpk_output_f64(k, "negated_multiply_add", n);
    double *magnitude = fpk_output_f64(k, "magnitude_by_select", n);
    double *root = fpk_output_f64(k, "root", n);

    for (size_t i = 0; i < n; i++) {
        double x = operand(i, v[i]), y = operand(i / 4, v[i]);
        plus_zero[i] = x + 0.0;
        from_zero[i] = 0.0 - x;
        times_zero[i] = x * 0.0;
        negated_sum[i] = -x - y;
        negated_difference[i] = -(x - y);
        negated_mad[i] = -(x * y + y);
        magnitude[i] = x < 0 ? -x : x;
        root[i] = sqrt(magnitude[i]);
    }
}
