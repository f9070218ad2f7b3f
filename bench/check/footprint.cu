#include <stratbench/bench/check/footprint.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>

#include <utility>

namespace stratbench::bench::checking {
namespace {

/// What L2 reads and writes at once.
constexpr size_t kSectorBytes = 32;
constexpr int kBlock = 256;

/// With no `sectors`, it only counts.
__global__ void find_changes(const char* now, const char* start, size_t bytes, size_t* sectors,
                             unsigned long long* count) {
  const size_t first = grid_thread() * kSectorBytes;
  bool differs = false;
  for (size_t at = first; at < first + kSectorBytes && at < bytes; ++at) {
    differs |= now[at] != start[at];
  }
  if (!differs) return;
  const size_t slot = atomicAdd(count, 1);
  if (sectors != nullptr) sectors[slot] = first;
}

/// The loads are marked to be evicted first, since the job itself reads neither of them.
__global__ void put_back(char* now, const char* start, size_t bytes, const size_t* sectors,
                         size_t count) {
  const size_t thread = grid_thread();
  if (thread >= count * kSectorBytes) return;
  const size_t at = __ldcs(&sectors[thread / kSectorBytes]) + thread % kSectorBytes;
  if (at < bytes) now[at] = __ldcs(&start[at]);
}

size_t changed_sectors(Array& array, size_t* sectors) {
  const auto count = DeviceBuffer<unsigned long long>::zeroed(1);
  const auto blocks = static_cast<int>(ceil_div(array.bytes(), kSectorBytes * kBlock));
  launch(find_changes, {blocks, kBlock}, cudaStreamLegacy, array.on(Side::device),
         array.start()->on_device(), array.bytes(), sectors, count.data());
  return count.to_vector().front();
}

}  // namespace

Footprint::Footprint(Array& array, DeviceBuffer<size_t> sectors)
    : array_(&array), sectors_(std::move(sectors)) {}

std::optional<Footprint> Footprint::of_last_run(Array& array) {
  static const auto l2_bytes = static_cast<size_t>(device_attribute(cudaDevAttrL2CacheSize));
  if (array.bytes() < l2_bytes / 32 || array.start()->on_device() == nullptr) return std::nullopt;
  const size_t count = changed_sectors(array, nullptr);
  if (2 * count * kSectorBytes > array.bytes()) return std::nullopt;
  DeviceBuffer<size_t> sectors(count);
  changed_sectors(array, sectors.data());
  return Footprint(array, std::move(sectors));
}

void Footprint::restore(cudaStream_t stream) const {
  if (sectors_.size() == 0) return;
  const auto blocks = static_cast<int>(ceil_div(sectors_.size() * kSectorBytes, kBlock));
  launch(put_back, {blocks, kBlock}, stream, array_->on(Side::device), array_->start()->on_device(),
         array_->bytes(), sectors_.data(), sectors_.size());
}

bool Footprint::restored_everything() const { return changed_sectors(*array_, nullptr) == 0; }

}  // namespace stratbench::bench::checking
