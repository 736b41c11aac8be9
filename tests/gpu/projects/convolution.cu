// Convolves ones with ones by each of cuDNN's algorithms, and prints every distinct result, or the error.
#include <cuda_runtime.h>
#include <cudnn.h>

#include <cstdio>
#include <cstdlib>
#include <set>
#include <vector>

constexpr int k_channels = 64;
constexpr int k_side = 16;
constexpr size_t k_floats = 1 << 20;
constexpr size_t k_workspace = size_t{1} << 30;

static void check(cudnnStatus_t status) {
  if (status == CUDNN_STATUS_SUCCESS) return;
  std::puts(cudnnGetErrorString(status));
  std::exit(1);
}

static cudnnTensorDescriptor_t images(int side) {
  cudnnTensorDescriptor_t tensor;
  check(cudnnCreateTensorDescriptor(&tensor));
  check(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 8, k_channels, side, side));
  return tensor;
}

int main() {
  float *ones, *output, *workspace;
  cudaMalloc(&ones, k_floats * sizeof(float));
  cudaMalloc(&output, k_floats * sizeof(float));
  cudaMalloc(&workspace, k_workspace);
  cudaMemcpy(ones, std::vector<float>(k_floats, 1).data(), k_floats * sizeof(float), cudaMemcpyHostToDevice);

  cudnnHandle_t handle;
  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t convolution;
  check(cudnnCreate(&handle));
  check(cudnnCreateFilterDescriptor(&filter));
  check(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, k_channels, k_channels, 3, 3));
  check(cudnnCreateConvolutionDescriptor(&convolution));
  check(cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));

  // Some of them load cuBLASLt or NVRTC.
  std::set<long> results;
  for (int number = 0; number < CUDNN_CONVOLUTION_FWD_ALGO_COUNT; ++number) {
    const float one = 1, zero = 0;
    cudaMemset(output, 0, k_floats * sizeof(float));
    const cudnnStatus_t status = cudnnConvolutionForward(handle, &one, images(k_side), ones, filter, ones, convolution,
                                                         static_cast<cudnnConvolutionFwdAlgo_t>(number), workspace,
                                                         k_workspace, &zero, images(k_side - 2), output);
    if (status == CUDNN_STATUS_NOT_SUPPORTED) continue;
    check(status);
    float first = 0;
    cudaMemcpy(&first, output, sizeof first, cudaMemcpyDeviceToHost);
    results.insert(static_cast<long>(first + 0.5f));
  }
  for (const long result : results) std::printf("%ld\n", result);
}
