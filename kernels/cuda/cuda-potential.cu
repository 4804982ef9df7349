// A program: the electric potential of a row of charges, one probe per thread, in float.
// Sensitive to --fmad, and to the approximate division and square root of --use_fast_math.
#include "managed.cuh"

constexpr int PROBES = 256, CHARGES = 64;

__global__ void potential(float *volts)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = 0.013f * i, y = 0.5f + 0.007f * i, sum = 0;

    for (int j = 0; j < CHARGES; j++) {
        float dx = x - 0.05f * j;
        sum += (1 + 0.01f * j) / sqrtf(dx * dx + y * y);
    }
    volts[i] = sum;
}

int main()
{
    float *volts = allocate<float>(PROBES);

    potential<<<PROBES / 64, 64>>>(volts);
    finish_launch();
    for (int i = 0; i < PROBES; i++)
        std::printf("%.8e\n", volts[i]);
    check(cudaFree(volts));
    return 0;
}
