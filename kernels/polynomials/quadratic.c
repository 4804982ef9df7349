/*
 * Both roots of a x^2 + b x + c, where b^2 is far above 4 a c, by the form that never cancels.
 * Sensitive to a rewrite into the school formula, which would lose the small root's digits.
 */
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 101, 8009, 800011);
    const double *a = fpk_input_f64(k, n, 0.5, 2.0);
    const double *b = fpk_input_f64(k, n, -1000.0, 1000.0);
    const double *c = fpk_input_f64(k, n, -2.0, -0.5);
    double *large = fpk_output_f64(k, "large_root", n);
    double *small = fpk_output_f64(k, "small_root", n);

    for (size_t i = 0; i < n; i++) {
        double discriminant = b[i] * b[i] - 4 * a[i] * c[i];
        double q = -(b[i] + copysign(sqrt(discriminant), b[i])) / 2;
        large[i] = q / a[i];
        small[i] = c[i] / q;
    }
}
