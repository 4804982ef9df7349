/*
 * Weighted means of groups, of which every fourth has no weight and repeats the mean before it.
 * Sensitive to a scalar division being hoisted above its guard, which computes 0 / 0 and, under
 * `--traps`, fails.
 */
#include <fpkernel.h>

enum {
    GROUP = 3
};

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 81, 12001, 1200001);
    const double *value = fpk_input_f64(k, GROUP * n, 1.0, 2.0);
    const double *weight = fpk_input_f64(k, GROUP * n, 0.1, 1.0);
    double *means = fpk_output_f64(k, "mean", n);
    double mean = 0;

    for (size_t i = 0; i < n; i++) {
        double total = 0, mass = 0;
        for (size_t j = 0; j < i % (GROUP + 1); j++) {
            total += weight[GROUP * i + j] * value[GROUP * i + j];
            mass += weight[GROUP * i + j];
        }
        if (mass != 0)
            mean = total / mass;
        means[i] = mean;
    }
}
