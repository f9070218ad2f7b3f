// Does shared memory pay for a 2D stencil? Each pixel becomes a weighted sum of the square round
// it, with weights that cannot be split into a row and a column.
//
// With one output for each thread, a kernel spends its time on loads, wherever they come from. So
// in both of these a thread makes a patch of outputs, and reuses what it has loaded in registers.
// Both have their radius at compile time, and are tuned over the same heights of patch.
//   stratbench run stencil.cu
#include <stratbench/race.cuh>

#include <cuda_pipeline.h>

#include <map>

constexpr int kSide = 2048;
constexpr int kMostRadius = 8;
/// A patch is one float4 wide, and a block makes a tile of patches.
constexpr int kPatchWidth = 4;
constexpr int kTileWidth = 32 * kPatchWidth;
constexpr int kTileHeight = 16;
/// The input has a border, so that no kernel has to test for an edge.
constexpr int kBorder = 32;
constexpr int kPitch = kSide + 2 * kBorder;
constexpr int kOrigin = kMostRadius * kPitch + kBorder;

/// The radius, rounded up to whole float4s.
template <int Radius>
constexpr int kHalo = (Radius + 3) / 4 * 4;

/// Reads each row of the patch's surroundings once, and adds it to every output that it reaches.
template <int Radius, int Rows>
__device__ void make_patch(float* out, const float* in, int pitch) {
  float sums[Rows][kPatchWidth] = {};
#pragma unroll
  for (int row = -Radius; row < Rows + Radius; ++row) {
    float line[kPatchWidth + 2 * kHalo<Radius>];
#pragma unroll
    for (int i = 0; i < kPatchWidth + 2 * kHalo<Radius>; i += 4) {
      const float4 four = *reinterpret_cast<const float4*>(in + row * pitch - kHalo<Radius> + i);
      memcpy(line + i, &four, sizeof four);
    }
#pragma unroll
    for (int y = 0; y < Rows; ++y) {
      const int dy = row - y;
      if (dy < -Radius || dy > Radius) continue;
#pragma unroll
      for (int dx = -Radius; dx <= Radius; ++dx) {
#pragma unroll
        for (int x = 0; x < kPatchWidth; ++x) {
          sums[y][x] += line[kHalo<Radius> + x + dx] * (1.0F / (1 + dx * dx + dy * dy));
        }
      }
    }
  }
#pragma unroll
  for (int y = 0; y < Rows; ++y) {
    *reinterpret_cast<float4*>(out + y * kSide) = {sums[y][0], sums[y][1], sums[y][2], sums[y][3]};
  }
}

template <int Radius, int Rows>
__global__ void from_global(float* __restrict__ out, const float* __restrict__ in) {
  const int x = blockIdx.x * kTileWidth + threadIdx.x * kPatchWidth;
  const int y = blockIdx.y * kTileHeight + threadIdx.y * Rows;
  make_patch<Radius, Rows>(out + y * kSide + x, in + y * kPitch + x, kPitch);
}

template <int Radius, int Rows>
__global__ void from_shared(float* __restrict__ out, const float* __restrict__ in) {
  constexpr int kWidth = kTileWidth + 2 * kHalo<Radius>;
  constexpr int kCells = kWidth * (kTileHeight + 2 * Radius);
  __shared__ __align__(16) float tile[kCells];
  const int left = blockIdx.x * kTileWidth;
  const int top = blockIdx.y * kTileHeight;
  const float* const corner = in + (top - Radius) * kPitch + left - kHalo<Radius>;
  for (int cell = 4 * (threadIdx.y * 32 + threadIdx.x); cell < kCells;
       cell += 4 * 32 * blockDim.y) {
    __pipeline_memcpy_async(tile + cell, corner + cell / kWidth * kPitch + cell % kWidth,
                            sizeof(float4));
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();

  const int x = threadIdx.x * kPatchWidth;
  const int y = threadIdx.y * Rows;
  make_patch<Radius, Rows>(out + (top + y) * kSide + left + x,
                           tile + (y + Radius) * kWidth + x + kHalo<Radius>, kWidth);
}

template <int Radius>
void add_variants(stratbench::Setup& at, float* out, const float* in) {
  using ByRows = std::map<int, void (*)(float*, const float*)>;
  const auto add = [&](const char* name, const ByRows& kernels) {
    const auto work = [=](cudaStream_t stream, int rows) {
      const dim3 grid(kSide / kTileWidth, kSide / kTileHeight);
      kernels.at(rows)<<<grid, dim3(32, kTileHeight / rows), 0, stream>>>(out, in);
    };
    at.variant(name, {"rows", {1, 2, 4}}, work).no_graph();
  };
  add("global",
      {{1, from_global<Radius, 1>}, {2, from_global<Radius, 2>}, {4, from_global<Radius, 4>}});
  add("shared",
      {{1, from_shared<Radius, 1>}, {2, from_shared<Radius, 2>}, {4, from_shared<Radius, 4>}});
}

int main(int argc, char** argv) {
  stratbench::Race race("stencil", "Should a 2D stencil read from global or from shared memory?");
  race.axis("radius", {1, 2, 4, 8}, stratbench::Values::only_these);
  return race.run(argc, argv, [](stratbench::Setup& at) {
    const float* in =
        at.input(stratbench::random_floats(kPitch * (kSide + 2 * kMostRadius), 1, 0, 1));
    float* out = at.output<float>(kSide * kSide, "out");
    at.bytes(2.0 * kSide * kSide * sizeof(float));
    const size_t radius = at.count("radius");
    if (radius == 1) add_variants<1>(at, out, in + kOrigin);
    if (radius == 2) add_variants<2>(at, out, in + kOrigin);
    if (radius == 4) add_variants<4>(at, out, in + kOrigin);
    if (radius == 8) add_variants<8>(at, out, in + kOrigin);
  });
}
