/*
 * Kahan's compensated sum, which carries what each addition loses into the next.
 * Sensitive to reassociation: in exact arithmetic the carry is zero, and fast-math deletes it.
 */
#include <fpkernel.h>

enum {
    SUMS = 8
};

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 101, 10007, 500009);
    const double *x = fpk_input_f64(k, SUMS * n, 0.0, 1.0);
    double *sum = fpk_output_f64(k, "sum", SUMS);
    double *lost = fpk_output_f64(k, "carry", SUMS);

    for (size_t s = 0; s < SUMS; s++) {
        double total = 0, carry = 0;
        for (size_t i = 0; i < n; i++) {
            double term = x[s * n + i] - carry;
            double next = total + term;
            carry = (next - total) - term;
            total = next;
        }
        sum[s] = total;
        lost[s] = carry;
    }
}
