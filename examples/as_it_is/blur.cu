#include "blur.h"

constexpr int kRadius = 7;

__global__ void mean_of_box(float* out, const float* in, Size size, int across, int down) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= size.width || y >= size.height) return;
  float sum = 0;
  for (int row = y - down; row <= y + down; ++row) {
    for (int column = x - across; column <= x + across; ++column) {
      sum +=
          in[min(max(row, 0), size.height - 1) * size.width + min(max(column, 0), size.width - 1)];
    }
  }
  out[y * size.width + x] = sum / ((2 * across + 1) * (2 * down + 1));
}

static dim3 grid_for(Size size) { return dim3((size.width + 31) / 32, (size.height + 7) / 8); }

void blur(float* out, const float* in, Size size) {
  mean_of_box<<<grid_for(size), dim3(32, 8)>>>(out, in, size, kRadius, kRadius);
  cudaDeviceSynchronize();
}

void blur_in_two_passes(float* out, float* rows, const float* in, Size size) {
  mean_of_box<<<grid_for(size), dim3(32, 8)>>>(rows, in, size, kRadius, 0);
  mean_of_box<<<grid_for(size), dim3(32, 8)>>>(out, rows, size, 0, kRadius);
  cudaDeviceSynchronize();
}
