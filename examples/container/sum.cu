// Adds up the squares from 1 to 1000 on the GPU.
#include <cstdio>

__global__ void add_square(unsigned long long* sum) { atomicAdd(sum, (threadIdx.x + 1ull) * (threadIdx.x + 1)); }

static bool failed(cudaError_t status) {
  if (status != cudaSuccess) std::fprintf(stderr, "CUDA %d: %s\n", CUDART_VERSION, cudaGetErrorString(status));
  return status != cudaSuccess;
}

int main() {
  unsigned long long* sum = nullptr;
  if (failed(cudaMallocManaged(&sum, sizeof *sum))) return 1;
  *sum = 0;
  add_square<<<1, 1000>>>(sum);
  if (failed(cudaGetLastError()) || failed(cudaDeviceSynchronize())) return 1;
  std::printf("%llu\n", *sum);
}
