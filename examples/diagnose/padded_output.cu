// Padded output copied back: each ray has room for four hits, and few rays have any.
#include "forms.cuh"

constexpr int kRays = 1 << 20;
constexpr int kRoom = 4;
constexpr int kFrames = 200;

/// Returns the number of hits.
__device__ int cast(int ray, int frame, float (&depths)[kRoom]) {
  const unsigned mixed = (ray * 2654435761U ^ frame * 40503U) * 2246822519U >> 8;
  const int hits = mixed % 64 == 0 ? 1 + mixed / 64 % kRoom : 0;
  for (int k = 0; k < kRoom; ++k) depths[k] = k < hits ? mixed % 97 + k + 1 : 0;
  return hits;
}

__global__ void cast_padded(int frame, float4* out) {
  const int ray = blockIdx.x * blockDim.x + threadIdx.x;
  float depths[kRoom];
  cast(ray, frame, depths);
  out[ray] = {depths[0], depths[1], depths[2], depths[3]};
}

/// The host looks at only a few of the rays.
Outcome copy_all_into(float4* on_host) {
  const DeviceBuffer<float4> padded(kRays);
  double sum = 0;
  const Stopwatch watch;
  for (int frame = 0; frame < kFrames; ++frame) {
    cast_padded<<<kRays / 256, 256>>>(frame, padded.data());
    STRATBENCH_CHECK(cudaMemcpy(on_host, padded.data(), padded.bytes(), cudaMemcpyDeviceToHost));
    for (int ray = 0; ray < kRays; ray += 1024) sum += on_host[ray].x;
  }
  return {sum, kFrames, watch.microseconds()};
}

Outcome slow() { return copy_all_into(std::vector<float4>(kRays).data()); }

Outcome pin() { return copy_all_into(PinnedBuffer<float4>(kRays).data()); }

// A trace cannot see that most of a copy is padding, so no diagnosis names this change. It sends
// only the rays that have hits. The study `compaction` compares the ways to do so.

struct Hit {
  int ray;
  float depths[kRoom];
};

__global__ void cast_compactly(int frame, Hit* out, int* count) {
  Hit hit{static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x), {}};
  if (cast(hit.ray, frame, hit.depths) > 0) out[atomicAdd(count, 1)] = hit;
}

Outcome compact() {
  const DeviceBuffer<Hit> hits(kRays);
  const DeviceBuffer<int> counter(1);
  const PinnedBuffer<Hit> on_host(kRays);
  double sum = 0;
  const Stopwatch watch;
  for (int frame = 0; frame < kFrames; ++frame) {
    stratbench::zero_async(counter.data(), 1, nullptr);
    cast_compactly<<<kRays / 256, 256>>>(frame, hits.data(), counter.data());
    int count = 0;
    STRATBENCH_CHECK(cudaMemcpy(&count, counter.data(), sizeof count, cudaMemcpyDeviceToHost));
    STRATBENCH_CHECK(
        cudaMemcpy(on_host.data(), hits.data(), count * sizeof(Hit), cudaMemcpyDeviceToHost));
    for (int i = 0; i < count; ++i) sum += on_host[i].ray % 1024 == 0 ? on_host[i].depths[0] : 0;
  }
  return {sum, kFrames, watch.microseconds()};
}

int main(int argc, char** argv) {
  return run_form(argc, argv, {{"slow", slow}, {"pin", pin}, {"compact", compact}});
}
