/*
 * Products, quotients and square roots of patterned doubles at boundary exponents.
 * Sensitive to rounding that carries into the exponent, and so into overflow or out of the
 * subnormal range.
 */
#include "operands.h"
#include <fpkernel.h>
#include <math.h>

void fpk_kernel(struct fpk *k)
{
    static const unsigned exponents[] = {0, 1, 511, 970, 1022, 1023, 1024, 1535, 2046};
    const size_t count = sizeof exponents / sizeof *exponents, pairs = count * count;
    size_t n = pairs * fpk_size(k, 2, 98, 9800);
    double *product = fpk_output_f64(k, "product", n);
    double *quotient = fpk_output_f64(k, "quotient", n);
    double *root = fpk_output_f64(k, "root", n);

    for (size_t i = 0; i < n; i++) {
        double a = make_double(0, exponents[i % count], pattern(i, i, 52));
        double b = make_double(i % 2 != 0, exponents[i / count % count],
                               pattern(i / PATTERN_KINDS, 3 * i, 52));
        product[i] = a * b;
        quotient[i] = a / b;
        root[i] = sqrt(a);
    }
}
