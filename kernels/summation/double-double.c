/*
 * A running dot product in double-double arithmetic, from Veltkamp's split and Dekker's product.
 * Sensitive to contraction as well as reassociation: both need each product rounded on its own.
 */
#include <fpkernel.h>

struct pair {
    double high, low;
};

static struct pair split(double a)
{
    double scaled = (0x1p27 + 1) * a;
    double high = scaled - (scaled - a);
    return (struct pair){high, a - high};
}

static struct pair two_product(double a, double b)
{
    struct pair x = split(a), y = split(b);
    double p = a * b;
    return (struct pair){p, x.high * y.high - p + x.high * y.low + x.low * y.high + x.low * y.low};
}

static struct pair add(struct pair a, struct pair b)
{
    double s = a.high + b.high, b_part = s - a.high;
    double error = (a.high - (s - b_part)) + (b.high - b_part) + a.low + b.low;
    double high = s + error;
    return (struct pair){high, error - (high - s)};
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 100, 8000, 800000);
    const double *x = fpk_input_f64(k, n, -1.0, 1.0);
    const double *y = fpk_input_f64(k, n, -1.0, 1.0);
    double *high = fpk_output_f64(k, "high", n);
    double *low = fpk_output_f64(k, "low", n);
    struct pair total = {0, 0};

    for (size_t i = 0; i < n; i++) {
        total = add(total, two_product(x[i], y[i]));
        high[i] = total.high;
        low[i] = total.low;
    }
}
