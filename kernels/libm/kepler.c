/*
 * Kepler's equation, E - e sin E = M, by six Newton steps, and the place on the orbit that follows.
 * Sensitive to the library's sin and cos, and to the pair being merged into one sincos call.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 61, 3001, 300007);
    const double *mean = fpk_input_f64(k, n, -3.0, 3.0);
    const double *e = fpk_input_f64(k, n, 0.0, 0.5);
    double *x = fpk_output_f64(k, "x", n);
    double *y = fpk_output_f64(k, "y", n);

    for (size_t i = 0; i < n; i++) {
        double anomaly = mean[i];
        for (int step = 0; step < 6; step++)
            anomaly -= (anomaly - e[i] * sin(anomaly) - mean[i]) / (1 - e[i] * cos(anomaly));
        x[i] = cos(anomaly) - e[i];
        y[i] = sqrt(1 - e[i] * e[i]) * sin(anomaly);
    }
}
