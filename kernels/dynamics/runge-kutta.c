/*
 * Van der Pol oscillators, x'' = mu (1 - x^2) x' - x, by the classical fourth-order Runge-Kutta
 * method. Sensitive to contraction across inlined calls and small structs, over a long serial
 * chain.
 */
#include <fpkernel.h>

struct state {
    double x, v;
};

static struct state slope(struct state s)
{
    const double mu = 0.8;
    return (struct state){s.v, mu * (1 - s.x * s.x) * s.v - s.x};
}

static struct state advance(struct state s, double h, struct state rate)
{
    return (struct state){s.x + h * rate.x, s.v + h * rate.v};
}

void fpk_kernel(struct fpk *k)
{
    const double h = 0.05;
    size_t n = fpk_size(k, 8, 100, 10000);
    const double *start = fpk_input_f64(k, n, 0.5, 2.5);
    double *x = fpk_output_f64(k, "x", n);
    double *v = fpk_output_f64(k, "v", n);

    for (size_t i = 0; i < n; i++) {
        struct state s = {start[i], 0};
        for (int step = 0; step < 100; step++) {
            struct state k1 = slope(s);
            struct state k2 = slope(advance(s, h / 2, k1));
            struct state k3 = slope(advance(s, h / 2, k2));
            struct state k4 = slope(advance(s, h, k3));
            s.x += h / 6 * (k1.x + 2 * k2.x + 2 * k3.x + k4.x);
            s.v += h / 6 * (k1.v + 2 * k2.v + 2 * k3.v + k4.v);
        }
        x[i] = s.x;
        v[i] = s.v;
    }
}
