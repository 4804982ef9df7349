/*
 * Every comparison, and its negation, on pairs that include NaN, both zeros and a subnormal.
 * Sensitive to !(x < y) becoming x >= y, to a wrong condition code for unordered operands, and to
 * subnormal inputs being read as zero.
 */
#include <float.h>
#include <fpkernel.h>
#include <math.h>

#define KINDS ((size_t)8)

/*
 * `<` on a NaN should raise invalid, but clang's does so only under its trap-safety flag. The NaN
 * is computed, which raises it in every variant, so that `--traps` does not blame the one that is
 * right.
 */
static double operand(size_t kind, double scale)
{
    static const double numbers[KINDS - 1] = {-HUGE_VAL, -1, -0.0, 0, DBL_MIN / 4, 1, HUGE_VAL};
    return kind == 0 ? 0 * scale * HUGE_VAL : scale * numbers[kind - 1];
}

void fpk_kernel(struct fpk *k)
{
    size_t n = KINDS * KINDS * fpk_size(k, 1, 64, 6400);
    const double *scale = fpk_input_f64(k, n, 0.5, 1.0);
    int32_t *holds = fpk_output_i32(k, "predicates", n);
    int32_t *negations = fpk_output_i32(k, "negations", n);
    int32_t *quiet = fpk_output_i32(k, "quiet_predicates", n);
    double *smaller = fpk_output_f64(k, "x_if_less", n);
    double *not_larger = fpk_output_f64(k, "x_unless_greater", n);

    for (size_t i = 0; i < n; i++) {
        double x = operand(i % KINDS, scale[i]), y = operand(i / KINDS % KINDS, scale[i]);
        holds[i] = (x < y) | (x <= y) << 1 | (x == y) << 2 | (x >= y) << 3 | (x > y) << 4;
        negations[i] = (!(x < y)) | (!(x <= y)) << 1 | (x != y) << 2 | (!(x >= y)) << 3;
        quiet[i] = (isless(x, y) != 0) | (isgreaterequal(x, y) != 0) << 1 |
                   (islessgreater(x, y) != 0) << 2 | (isunordered(x, y) != 0) << 3;
        smaller[i] = x < y ? x : y;
        not_larger[i] = x > y ? y : x;
    }
}
