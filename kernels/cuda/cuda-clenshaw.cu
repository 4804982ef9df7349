// A program: a Chebyshev series by Clenshaw's recurrence, one point per thread, in double.
// Sensitive to --fmad inside a loop under `#pragma unroll`. The host does no rounding of its own.
#include "managed.cuh"

constexpr int POINTS = 256, TERMS = 16;

__global__ void clenshaw(double *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double x = (2 * i + 1 - POINTS) / (POINTS + 1.0), next = 0, after = 0;

#pragma unroll
    for (int j = TERMS - 1; j > 0; j--) {
        double b = 2 * x * next + (1.0 / (j * j + 1) - after);
        after = next;
        next = b;
    }
    y[i] = x * next + (1 - after);
}

int main()
{
    double *y = allocate<double>(POINTS);

    clenshaw<<<POINTS / 64, 64>>>(y);
    finish_launch();
    for (int i = 0; i < POINTS; i++)
        std::printf("%.16e\n", y[i]);
    check(cudaFree(y));
    return 0;
}
