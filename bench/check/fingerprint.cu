// A fingerprint is a sum of hashes, one for each word and its place, so the parts add up in any
// order.
#include <stratbench/bench/check/fingerprint.hpp>
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/core/launch.cuh>

#include <algorithm>
#include <atomic>

namespace stratbench::bench::checking {
namespace {

constexpr size_t kPieceBytes = 32U << 10U;
constexpr size_t kWordsInAPiece = kPieceBytes / sizeof(uint64_t);

/// Of every `stride`th word from `first_word` on.
__host__ __device__ uint64_t hash_words(Span span, size_t place, size_t first_word, size_t stride) {
  const bool is_aligned = reinterpret_cast<uintptr_t>(span.first) % 8 == 0;
  uint64_t sum = 0;
  for (size_t at = 8 * first_word; at < span.bytes; at += 8 * stride) {
    uint64_t word = 0;
    if (is_aligned && at + 8 <= span.bytes) {
      memcpy(&word, __builtin_assume_aligned(span.first + at, 8), 8);
    } else {
      for (size_t byte = at; byte < at + 8 && byte < span.bytes; ++byte) {
        word |= uint64_t{static_cast<unsigned char>(span.first[byte])} << 8 * (byte - at);
      }
    }
    sum += SplitMix::at(word, place + at / 8);
  }
  return sum;
}

__global__ void hash_pieces(const Span* pieces, unsigned long long* sum) {
  unsigned long long own =
      hash_words(pieces[blockIdx.x], blockIdx.x * kWordsInAPiece, threadIdx.x, blockDim.x);
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_down_sync(~0U, own, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, own);
}

/// The sum of `hash(i)` for each i below `count`, which together read that many bytes.
template <class Hash>
uint64_t sum_on_host(size_t count, size_t bytes, Hash hash) {
  std::atomic<uint64_t> total = 0;
  const size_t grain = count / std::max<size_t>(bytes >> 22U, 1);
  for_ranges(count, std::max<size_t>(grain, 1), [&](size_t begin, size_t end) {
    uint64_t sum = 0;
    for (size_t i = begin; i < end; ++i) sum += hash(i);
    total += sum;
  });
  return total;
}

}  // namespace

Region::Region(Side side, const std::vector<Span>& spans) : side_(side) {
  for (const Span& span : spans) {
    bytes_ += span.bytes;
    for (size_t at = 0; at < span.bytes; at += kPieceBytes) {
      pieces_.push_back({span.first + at, std::min(kPieceBytes, span.bytes - at)});
    }
  }
  if (side == Side::host || pieces_.empty()) return;
  pieces_on_device_ = DeviceBuffer<Span>::copy_of(pieces_);
  sum_ = DeviceBuffer<unsigned long long>(1);
}

uint64_t Region::fingerprint() const {
  if (side_ == Side::host || pieces_.empty()) {
    return sum_on_host(pieces_.size(), bytes_,
                       [&](size_t i) { return hash_words(pieces_[i], i * kWordsInAPiece, 0, 1); });
  }
  zero_async(sum_.data(), 1, cudaStreamLegacy);
  launch(hash_pieces, {static_cast<int>(pieces_.size()), 256}, cudaStreamLegacy,
         pieces_on_device_.data(), sum_.data());
  return sum_.to_vector().front();
}

uint64_t fingerprint_in_any_order(const std::vector<char>& elements, size_t element_bytes) {
  return sum_on_host(elements.size() / element_bytes, elements.size(), [&](size_t i) {
    return SplitMix(hash_words({&elements[i * element_bytes], element_bytes}, 0, 0, 1)).next();
  });
}

}  // namespace stratbench::bench::checking
