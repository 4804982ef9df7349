// A program: a Kalman filter tracks position and speed from noisy positions, with small matrices
// as template classes. Sensitive to completely unrolled matrix products, and to the subtraction
// in the covariance update.
#include <cstdio>

template <int Rows, int Columns> struct Matrix {
    double at[Rows][Columns];

    Matrix<Columns, Rows> transposed() const
    {
        Matrix<Columns, Rows> result;
        for (int i = 0; i < Rows; i++)
            for (int j = 0; j < Columns; j++)
                result.at[j][i] = at[i][j];
        return result;
    }

    Matrix plus(double factor, const Matrix &other) const
    {
        Matrix result;
        for (int i = 0; i < Rows; i++)
            for (int j = 0; j < Columns; j++)
                result.at[i][j] = at[i][j] + factor * other.at[i][j];
        return result;
    }

    template <int Width> Matrix<Rows, Width> operator*(const Matrix<Columns, Width> &other) const
    {
        Matrix<Rows, Width> result = {};
        for (int i = 0; i < Rows; i++)
            for (int j = 0; j < Width; j++)
                for (int p = 0; p < Columns; p++)
                    result.at[i][j] += at[i][p] * other.at[p][j];
        return result;
    }
};

int main()
{
    const double dt = 0.1, sensor_variance = 0.09;
    const Matrix<2, 2> motion = {{{1, dt}, {0, 1}}}, process_noise = {{{1e-3, 0}, {0, 1e-2}}};
    const Matrix<1, 2> sensor = {{{1, 0}}};
    Matrix<2, 1> state = {{{1}, {1}}};
    Matrix<2, 2> covariance = {{{1, 0}, {0, 1}}};

    for (int step = 1; step <= 60; step++) {
        double measured = 1 + 0.17 * step + (step * 37 % 19 - 9) / 30.0;

        state = motion * state;
        covariance = (motion * covariance * motion.transposed()).plus(1, process_noise);

        Matrix<2, 1> cross = covariance * sensor.transposed();
        double variance = (sensor * cross).at[0][0] + sensor_variance;
        state = state.plus((measured - (sensor * state).at[0][0]) / variance, cross);
        covariance = covariance.plus(-1 / variance, cross * cross.transposed());
        std::printf("%.16e %.16e %.16e\n", state.at[0][0], state.at[1][0], covariance.at[0][0]);
    }
    return 0;
}
