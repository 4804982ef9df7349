/*
 * The reflection coefficient of a load on a transmission line, (z - z0) / (z + z0), in C's
 * complex type. Sensitive to the run-time library's scaled division, which fast-math replaces
 * with the school formula.
 */
#include <fpkernel.h>

/* C lays a complex number out as an array of two. */
union complex_number {
    double part[2];
    double _Complex value;
};

void fpk_kernel(struct fpk *k)
{
    const union complex_number line = {{50, -3}};
    size_t n = fpk_size(k, 101, 8009, 800011);
    const double *resistance = fpk_input_f64(k, n, 1.0, 200.0);
    const double *reactance = fpk_input_f64(k, n, -200.0, 200.0);
    double *real = fpk_output_f64(k, "real", n);
    double *imaginary = fpk_output_f64(k, "imaginary", n);

    for (size_t i = 0; i < n; i++) {
        union complex_number load = {{resistance[i], reactance[i]}}, reflection;
        reflection.value = (load.value - line.value) / (load.value + line.value);
        real[i] = reflection.part[0];
        imaginary[i] = reflection.part[1];
    }
}
