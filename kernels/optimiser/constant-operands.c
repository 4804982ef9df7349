/*
 * Unit conversions whose constants invite algebra: division by a constant, two factors in a row,
 * and two offsets in a row.
 * Sensitive to reciprocals and merged constants, each of which rounds differently.
 */
#include <fpkernel.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 101, 4001, 400009);
    const double *x = fpk_input_f64(k, n, 50.0, 500.0);
    double *inches = fpk_output_f64(k, "inches", n);
    double *radians = fpk_output_f64(k, "radians", n);
    double *kelvin = fpk_output_f64(k, "kelvin", n);
    double *gauge = fpk_output_f64(k, "gauge_pressure", n);

    for (size_t i = 0; i < n; i++) {
        inches[i] = x[i] / 25.4;
        radians[i] = x[i] * 3.141592653589793 / 180;
        kelvin[i] = (x[i] - 32) * 5 / 9 + 273.15;
        gauge[i] = x[i] + 101.325 - 0.7;
    }
}
