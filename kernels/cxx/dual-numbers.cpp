// A rational function and its derivative by forward automatic differentiation, in double and float.
// Sensitive to contraction across inlined operators, and to template instances being shared
// between variants, which would hide every difference.
#include <fpkernel.h>

template <typename T> struct Dual {
    T value, slope;
};

template <typename T> Dual<T> operator+(Dual<T> a, T b)
{
    return {a.value + b, a.slope};
}

template <typename T> Dual<T> operator*(Dual<T> a, Dual<T> b)
{
    return {a.value * b.value, a.slope * b.value + a.value * b.slope};
}

template <typename T> Dual<T> operator/(Dual<T> a, Dual<T> b)
{
    T quotient = a.value / b.value;
    return {quotient, (a.slope - quotient * b.slope) / b.value};
}

template <typename T> void differentiate(size_t n, const T *at, T *value, T *slope)
{
    for (size_t i = 0; i < n; i++) {
        Dual<T> x = {at[i], 1};
        Dual<T> y = (x * x * x + T(0.3)) / (x * x + T(1.7));
        value[i] = y.value;
        slope[i] = y.slope;
    }
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 101, 4001, 400009);
    const double *x = fpk_input_f64(k, n, -2.0, 2.0);
    const float *x_float = fpk_input_f32(k, n, -2.0f, 2.0f);
    double *value = fpk_output_f64(k, "value", n);
    double *slope = fpk_output_f64(k, "slope", n);
    float *value_float = fpk_output_f32(k, "value_float", n);
    float *slope_float = fpk_output_f32(k, "slope_float", n);

    differentiate(n, x, value, slope);
    differentiate(n, x_float, value_float, slope_float);
}
