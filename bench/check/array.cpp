#include <stratbench/bench/check/array.hpp>
#include <stratbench/bench/check/fingerprint.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/core/stream.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <utility>

namespace stratbench::bench::checking {
namespace {

void fill_with_poison(const Span& span, Side side) {
  auto* const first = const_cast<char*>(span.first);
  if (side == Side::host) return poison_host(first, span.bytes);
  STRATBENCH_CHECK(cudaMemsetAsync(first, kPoison, span.bytes, cudaStreamLegacy));
}

/// Below this, to copy an array costs less than any way round that.
constexpr size_t kLargeBytes = size_t{4} << 20U;

}  // namespace

/// Most of the cost of a large copy is in its page faults, so all cores take those first. No timed
/// code sees this memory, so it may have huge pages.
std::vector<char> room_for(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20U;
  std::vector<char> room;
  room.reserve(bytes);
  if (bytes < kLargeBytes) return room;
  const size_t unaligned = -reinterpret_cast<uintptr_t>(room.data()) % kHugePage;
  madvise(room.data() + unaligned, bytes - unaligned, MADV_HUGEPAGE);
  poison_host(room.data(), bytes);
  return room;
}

Elements copy_of(const void* from, size_t bytes, Side side) {
  auto values = std::make_shared<std::vector<char>>(room_for(bytes));
  if (const auto* const first = static_cast<const char*>(from);
      first != nullptr && side == Side::host) {
    values->assign(first, first + bytes);
    return values;
  }
  values->resize(bytes);
  if (side == Side::device)
    STRATBENCH_CHECK(cudaMemcpy(values->data(), from, bytes, cudaMemcpyDefault));
  return values;
}

const char* Contents::on_device() const {
  if (on_device_.data() != nullptr) return on_device_.data();
  if (constexpr size_t kTrifle = 1U << 20U; values_->size() > kTrifle) {
    // The variants may need memory of their own.
    size_t free = 0;
    size_t total = 0;
    STRATBENCH_CHECK(cudaMemGetInfo(&free, &total));
    if (values_->size() > free / 4) return nullptr;
  }
  on_device_ = DeviceBuffer<char>::copy_of(*values_);
  return on_device_.data();
}

Array::Array(Description description, size_t place)
    : description_(std::move(description)),
      place_(place),
      // Both are multiples of 512, so that an array is aligned as cudaMalloc would align it. An
      // ensemble may have millions of small arrays.
      margin_bytes_(place < 256 ? 4096 : 512),
      was_given_values_(description_.values != nullptr || description_.users_own != nullptr) {
  first_[index(Side::host)] = static_cast<char*>(description_.users_own_on_host);
  if (description_.users_own != nullptr) {
    first_[index(Side::device)] = static_cast<char*>(description_.users_own);
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    start_ = std::make_shared<Contents>(copy_of(description_.users_own, bytes(), Side::device));
    if (is_on(Side::host)) restore(Side::host);
  } else if (was_given_values_ || description_.role != Role::scratch) {
    start_ = std::make_shared<Contents>(copy_of(description_.values, bytes(), Side::host));
  }
}

char* Array::on(Side side) {
  char*& first = first_[index(side)];
  if (first != nullptr) return first;
  const size_t room = bytes() + 2 * margin_bytes_;
  if (side == Side::host) {
    host_ = zeroed_vector<char>(room + 64);
    // It starts on a cache line, which is aligned enough for any type.
    first = host_.data() + margin_bytes_ + (-reinterpret_cast<uintptr_t>(host_.data()) & 63U);
  } else {
    device_ = DeviceBuffer<char>(room);
    first = device_.data() + margin_bytes_;
  }
  for (const Span& margin : margins(side)) fill_with_poison(margin, side);
  poison(side);
  restore(side);
  if (side == Side::device) wait(cudaStreamLegacy);
  return first;
}

std::optional<size_t> Array::offset_of(const void* pointer) const {
  for (const char* const first : first_) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(first);
    if (first != nullptr && offset < std::max<size_t>(bytes(), 1)) return offset;
  }
  return std::nullopt;
}

bool Array::is_plainly_as_it_starts(Side side) {
  if (bytes() < kLargeBytes) return false;
  const char* const start = side == Side::host ? start_->values()->data() : start_->on_device();
  return start != nullptr && Region(side, {{start, bytes()}}).fingerprint() ==
                                 Region(side, {{on(side), bytes()}}).fingerprint();
}

void Array::adopt_contents() {
  for (const Side side : {Side::device, Side::host}) {
    if (!is_on(side) || is_plainly_as_it_starts(side)) continue;
    if (Elements now = copy_of(on(side), bytes(), side); *now != *start_->values()) {
      start_ = std::make_shared<Contents>(std::move(now));
      return;
    }
  }
}

void Array::forget_values() {
  was_given_values_ = false;
  start_ = std::make_shared<Contents>(copy_of(nullptr, bytes(), Side::host));
}

void Array::restore(Side side, cudaStream_t stream) {
  if (!start_) return;
  const std::vector<char>& values = *start_->values();
  if (side == Side::host) {
    std::copy(values.begin(), values.end(), on(side));
    return;
  }
  const char* const nearer = start_->on_device();
  STRATBENCH_CHECK(cudaMemcpyAsync(on(side), nearer != nullptr ? nearer : values.data(), bytes(),
                                   cudaMemcpyDefault, stream));
}

void Array::poison(Side side) {
  if (!start_) fill_with_poison({on(side), bytes()}, side);
}

void Array::fetch() {
  STRATBENCH_CHECK(cudaMemcpy(on(Side::host), on(Side::device), bytes(), cudaMemcpyDefault));
}

std::vector<Span> Array::margins(Side side) const {
  const char* const first = first_[index(side)];
  if (first == nullptr || first == description_.users_own ||
      first == description_.users_own_on_host)
    return {};
  return {{first - margin_bytes_, margin_bytes_}, {first + bytes(), margin_bytes_}};
}

std::string Array::repair(Side side) {
  std::string damage;
  for (const Span& margin : margins(side)) {
    const Elements found = copy_of(margin.first, margin.bytes, side);
    if (*found == std::vector<char>(margin.bytes, static_cast<char>(kPoison))) continue;
    damage = text("it writes ", margin.first < on(side) ? "before the start" : "past the end",
                  " of ", name(), ", which has ", description_.count, " elements");
    fill_with_poison(margin, side);
  }
  if (!is_read_only() || !is_on(side) || is_plainly_as_it_starts(side)) return damage;
  const Elements found = copy_of(on(side), bytes(), side);
  const auto changed = std::mismatch(found->begin(), found->end(), start_->values()->begin()).first;
  if (changed == found->end()) return damage;
  restore(side);
  return text("it changes its input, ", name(), ", from element ",
              (changed - found->begin()) / description_.element_bytes,
              " on; work on a copy, or declare an array that may change as scratch or as an "
              "output, with its starting values");
}

}  // namespace stratbench::bench::checking
