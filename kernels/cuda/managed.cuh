// What the CUDA programs share: memory that both sides can reach, and a loud end on any error.
#ifndef MANAGED_CUH
#define MANAGED_CUH

#include <cstdio>
#include <cstdlib>

inline void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

template <typename T> T *allocate(int count)
{
    T *memory = nullptr;
    check(cudaMallocManaged(&memory, count * sizeof(T)));
    return memory;
}

inline void finish_launch()
{
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

#endif
