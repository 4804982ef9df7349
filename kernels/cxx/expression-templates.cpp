// Element-wise array arithmetic through expression templates: r = a b + c d - a d.
// Sensitive to the difference between contraction within a statement and across statements: each
// operator is a function of its own, so only the second kind can fuse anything.
#include <fpkernel.h>

struct Array {
    const double *data;

    double operator[](size_t i) const
    {
        return data[i];
    }
};

template <char Operator, typename Left, typename Right> struct Node {
    Left left;
    Right right;

    double operator[](size_t i) const
    {
        double a = left[i], b = right[i];
        return Operator == '+' ? a + b : Operator == '-' ? a - b : a * b;
    }
};

template <typename Left, typename Right> Node<'+', Left, Right> operator+(Left a, Right b)
{
    return {a, b};
}

template <typename Left, typename Right> Node<'-', Left, Right> operator-(Left a, Right b)
{
    return {a, b};
}

template <typename Left, typename Right> Node<'*', Left, Right> operator*(Left a, Right b)
{
    return {a, b};
}

void fpk_kernel(struct fpk *k)
{
    size_t n = fpk_size(k, 101, 10007, 1000003);
    Array a = {fpk_input_f64(k, n, -1.0, 1.0)};
    Array b = {fpk_input_f64(k, n, -1.0, 1.0)};
    Array c = {fpk_input_f64(k, n, -1.0, 1.0)};
    Array d = {fpk_input_f64(k, n, -1.0, 1.0)};
    double *r = fpk_output_f64(k, "r", n);
    auto expression = a * b + c * d - a * d;

    for (size_t i = 0; i < n; i++)
        r[i] = expression[i];
}
