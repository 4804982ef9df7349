// Gauss-Legendre quadrature of Runge's function. A static constructor finds the nodes by Newton's
// method before the kernel starts.
// Sensitive to arithmetic in start-up code, and to a compiler evaluating it at compile time.
#include <fpkernel.h>

class GaussRule
{
  public:
    GaussRule() noexcept
    {
        const double guess[POINTS] = {-0.93, -0.66, -0.24, 0.24, 0.66, 0.93};
        for (int i = 0; i < POINTS; i++) {
            double x = guess[i], slope = 0;
            for (int step = 0; step < 6; step++) {
                double value = legendre(x, slope);
                x -= value / slope;
            }
            node[i] = x;
            weight[i] = 2 / ((1 - x * x) * slope * slope);
        }
    }

    template <typename Function> double integrate(Function f, double from, double to) const
    {
        double middle = (from + to) / 2, radius = (to - from) / 2, sum = 0;
        for (int i = 0; i < POINTS; i++)
            sum += weight[i] * f(middle + radius * node[i]);
        return radius * sum;
    }

  private:
    static const int POINTS = 6;
    double node[POINTS], weight[POINTS];

    // Bonnet's recurrence.
    static double legendre(double x, double &slope)
    {
        double before = 1, value = x;
        for (int n = 2; n <= POINTS; n++) {
            double next = ((2 * n - 1) * x * value - (n - 1) * before) / n;
            before = value;
            value = next;
        }
        slope = POINTS * (x * value - before) / (x * x - 1);
        return value;
    }
};

static const GaussRule rule;

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 101, 8009, 800011);
    const double *limit = fpk_input_f64(k, n, 0.1, 1.0);
    double *integral = fpk_output_f64(k, "integral", n);

    for (size_t i = 0; i < n; i++)
        integral[i] = rule.integrate([](double x) { return 1 / (1 + 25 * x * x); }, 0, limit[i]);
}
