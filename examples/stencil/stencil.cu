// Does shared memory pay for a 2D stencil? Each pixel becomes a weighted sum of the square round
// it, with weights that cannot be split into a row and a column. Both kernels have their radius at
// compile time, and are tuned over the same block heights.
//   stratbench run stencil.cu
#include <stratbench/race.cuh>

constexpr int kSide = 2048;
constexpr int kBlockWidth = 32;
constexpr int kMostRadius = 8;
/// The input has a border, so that no kernel has to test for an edge.
constexpr int kPitch = kSide + 2 * kBlockWidth;
constexpr int kOrigin = kMostRadius * kPitch + kBlockWidth;

template <int Radius>
__device__ float sum_round(const float* centre, int pitch) {
  float sum = 0;
#pragma unroll
  for (int dy = -Radius; dy <= Radius; ++dy) {
#pragma unroll
    for (int dx = -Radius; dx <= Radius; ++dx) {
      sum += centre[dy * pitch + dx] * (1.0F / (1 + dx * dx + dy * dy));
    }
  }
  return sum;
}

template <int Radius>
__global__ void from_global(float* __restrict__ out, const float* __restrict__ in) {
  const int x = blockIdx.x * kBlockWidth + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * kSide + x] = sum_round<Radius>(in + y * kPitch + x, kPitch);
}

template <int Radius>
__global__ void from_shared(float* __restrict__ out, const float* __restrict__ in) {
  constexpr int kTileWidth = kBlockWidth + 2 * Radius;
  __shared__ float tile[32 + 2 * Radius][kTileWidth];
  const int left = blockIdx.x * kBlockWidth;
  const int top = blockIdx.y * blockDim.y;
  const int cells = kTileWidth * (blockDim.y + 2 * Radius);
  for (int cell = threadIdx.y * kBlockWidth + threadIdx.x; cell < cells;
       cell += kBlockWidth * blockDim.y) {
    const int row = cell / kTileWidth;
    const int column = cell % kTileWidth;
    tile[row][column] = in[(top + row - Radius) * kPitch + left + column - Radius];
  }
  __syncthreads();
  out[(top + threadIdx.y) * kSide + left + threadIdx.x] =
      sum_round<Radius>(&tile[threadIdx.y + Radius][threadIdx.x + Radius], kTileWidth);
}

template <int Radius>
void add_variants(stratbench::Setup& at, float* out, const float* in) {
  const auto add = [&](const char* name, auto kernel) {
    at.variant(name, {"rows", {4, 8, 16, 32}}, [=](cudaStream_t stream, int rows) {
        kernel<<<dim3(kSide / kBlockWidth, kSide / rows), dim3(kBlockWidth, rows), 0, stream>>>(out,
                                                                                                in);
      }).no_graph();
  };
  add("global", from_global<Radius>);
  add("shared", from_shared<Radius>);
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
