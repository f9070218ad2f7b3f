// Large uploads and a small download: the histogram of each blurred frame of a film.
#include "../forms.cuh"

#include <algorithm>

constexpr int kPixels = 1920 * 1080 * 3;
constexpr int kFrames = 300;
constexpr int kInFlight = 3;
constexpr int kRadius = 24;

__global__ void count_blurred(const unsigned char* frame, int* histogram) {
  __shared__ int of_block[256];
  of_block[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < kPixels; i += gridDim.x * 256) {
    int sum = 0;
    for (int k = -kRadius; k <= kRadius; ++k) sum += frame[min(max(i + 3 * k, 0), kPixels - 1)];
    atomicAdd(&of_block[sum / (2 * kRadius + 1)], 1);
  }
  __syncthreads();
  atomicAdd(&histogram[threadIdx.x], of_block[threadIdx.x]);
}

/// With one lane, the host waits for each frame. With more, it waits for the oldest.
Outcome play(unsigned char* film, int* histograms, int lanes) {
  for (int i = 0; i < kInFlight * kPixels; ++i) film[i] = i / 7 * 37 >> 3;
  const DeviceBuffer<unsigned char> frames(kInFlight * kPixels);
  const DeviceBuffer<int> counts(kInFlight * 256);
  const Stream streams[kInFlight];
  const Stopwatch watch;
  for (int frame = 0; frame < kFrames; ++frame) {
    const int lane = frame % lanes;
    unsigned char* const pixels = frames.data() + lane * kPixels;
    int* const histogram = counts.data() + lane * 256;
    stratbench::copy_async(pixels, film + frame % kInFlight * kPixels, kPixels, streams[lane]);
    stratbench::zero_async(histogram, 256, streams[lane]);
    count_blurred<<<1024, 256, 0, streams[lane]>>>(pixels, histogram);
    stratbench::copy_async(histograms + frame * 256, histogram, 256, streams[lane]);
    stratbench::wait(streams[(frame + 1) % lanes]);
  }
  const double microseconds = watch.microseconds();
  return {1.0 * *std::max_element(histograms, histograms + kFrames * 256), kFrames, microseconds};
}

Outcome slow() {
  return play(std::vector<unsigned char>(kInFlight * kPixels).data(),
              std::vector<int>(kFrames * 256).data(), 1);
}

template <int Lanes>
Outcome pinned() {
  return play(PinnedBuffer<unsigned char>(kInFlight * kPixels).data(),
              PinnedBuffer<int>(kFrames * 256).data(), Lanes);
}

int main(int argc, char** argv) {
  return run_form(argc, argv, {{"slow", slow}, {"pin", pinned<1>}, {"overlap", pinned<kInFlight>}});
}
