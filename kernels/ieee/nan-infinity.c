/*
 * Arithmetic on every pair of NaN, the infinities, the largest doubles, zero and an ordinary value.
 * Sensitive to the folds that only -ffinite-math-only allows, such as x - x = 0 and x / x = 1.
 */
#include <float.h>
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    static const double special[] = {(double)NAN, HUGE_VAL, -HUGE_VAL, DBL_MAX, -DBL_MAX, 0, 1};
    const size_t count = sizeof special / sizeof *special;
    size_t n = count * count * fpk_size(k, 1, 50, 5000);
    const double *scale = fpk_input_f64(k, n, 0.5, 1.0);
    double *difference = fpk_output_f64(k, "difference", n);
    double *product = fpk_output_f64(k, "product", n);
    double *quotient = fpk_output_f64(k, "quotient", n);
    double *minus_itself = fpk_output_f64(k, "x_minus_x", n);
    double *over_itself = fpk_output_f64(k, "x_over_x", n);
    double *halved_double = fpk_output_f64(k, "twice_x_halved", n);
    int32_t *kind = fpk_output_i32(k, "class", n);

    for (size_t i = 0; i < n; i++) {
        double x = scale[i] * special[i % count], y = special[i / count % count];
        difference[i] = x - y;
        product[i] = x * y;
        quotient[i] = x / y;
        minus_itself[i] = x - x; /* NOLINT(misc-redundant-expression) */
        over_itself[i] = x / x;  /* NOLINT(misc-redundant-expression) */
        halved_double[i] = x * 2 / 2;
        kind[i] = isnan(product[i]) ? 2 : isinf(product[i]) ? 1 : 0;
    }
}
