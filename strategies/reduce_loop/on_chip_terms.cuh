// A thread's terms, with as many of their items on the chip as there is room for.
//
// A multiprocessor has 256 KiB of registers, and on recent GPUs nearly as much shared memory. A
// kernel gets all of both only if it has few threads, so a block has at most 256. Each holds some
// items in registers, parks more in shared memory, and reads any others again in every pass.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/resident.cuh>

#include <cstring>
#include <utility>

namespace stratbench::reduce_loop {

inline constexpr int kOnChipThreads = 256;
inline constexpr const char* kNeedsItems = "read-only inputs that item() returns";

template <class Problem>
using ParkableItem = std::enable_if_t<std::is_default_constructible_v<ItemOf<Problem>> &&
                                      member::kCopiesAsBytes<ItemOf<Problem>>>;

template <class Problem>
inline constexpr bool kCanPark = kCompiles<ParkableItem, Problem>;
inline constexpr const char* kNothingToPark = "the problem has no plain item to keep on the chip";

/// An item as words that a warp stores side by side, so that no two lanes share a bank.
template <class Item>
struct ParkedItem {
  using Word = std::conditional_t<sizeof(Item) % 16 == 0, uint4,
                                  std::conditional_t<sizeof(Item) % 8 == 0, uint64_t, unsigned>>;
  static constexpr int kWords = ceil_div(sizeof(Item), sizeof(Word));
  static constexpr size_t kBytes = kWords * sizeof(Word);

  __device__ static void store(int slot, const Item& item) {
    Word words[kWords] = {};
    memcpy(words, &item, sizeof(Item));
#pragma unroll
    for (int i = 0; i < kWords; ++i) word(slot, i) = words[i];
  }

  __device__ static Item load(int slot) {
    Word words[kWords];
#pragma unroll
    for (int i = 0; i < kWords; ++i) words[i] = word(slot, i);
    Item item;
    memcpy(static_cast<void*>(&item), words, sizeof(Item));
    return item;
  }

 private:
  __device__ static Word& word(int slot, int index) {
    return dynamic_shared<Word>()[(slot * kWords + index) * blockDim.x + threadIdx.x];
  }
};

/// So few warps hide no latency, so each takes this many parked terms at a time.
inline constexpr int kTermsAtOnce = 4;
inline constexpr int kStraightTerms = 16;

/// Terms first, first + stride, ..., of which up to `room` are parked and `Slots` more are in
/// registers. A thread reads only what it parked itself, so that needs no barrier.
template <class Problem, int Slots>
class OnChipTerms {
  using Parked = ParkedItem<ItemOf<Problem>>;
  using Sum = SumOf<Problem>;

 public:
  __device__ OnChipTerms(const Problem& problem, size_t first, size_t stride, size_t size, int room)
      : parked_(terms_to_park(stride, size, room)),
        in_registers_(problem, first + parked_ * stride, stride, size),
        first_unheld_(first + (parked_ + Slots) * stride),
        stride_(stride),
        size_(size) {
#pragma unroll kTermsAtOnce
    for (int slot = 0; slot < parked_; ++slot)
      Parked::store(slot, problem.item(first + slot * stride));
  }

  __device__ Sum sum(const Problem& problem, const StateOf<Problem>& state) const {
    const auto coefficients = coefficients_of(problem, state);
    const auto parked = [&](int slot) { return problem.term(Parked::load(slot), coefficients); };
    const auto add_parked = [&](Sum sum, int first, auto count) {
#pragma unroll
      for (int j = 0; j < decltype(count)::value; j += 2)
        sum = sum + (parked(first + j) + parked(first + j + 1));
      return sum;
    };
    const auto held = [&] {
      if constexpr (Slots > 0) return in_registers_.sum_with(problem, coefficients);
      return Sum{};
    };
    // With no branch between them, these parked terms overlap with those in registers.
    const int straight = Slots > 0 && parked_ >= kStraightTerms ? kStraightTerms : 0;
    Sum sum = straight > 0 ? add_parked(held(), 0, std::integral_constant<int, kStraightTerms>{})
                           : held();
#pragma unroll 1
    for (int slot = straight; slot < parked_; slot += kTermsAtOnce) {
      sum = add_parked(sum, slot, std::integral_constant<int, kTermsAtOnce>{});
    }
    return sum + strided_sum(problem, coefficients, first_unheld_, stride_, size_);
  }

 private:
  /// Every thread parks the same whole groups, so that no lanes part ways over a remainder.
  __device__ static int terms_to_park(size_t stride, size_t size, int room) {
    const size_t beyond_registers = max(ceil_div(size, stride), size_t{Slots}) - Slots;
    const size_t most = min(size / stride, size_t(room)) / kTermsAtOnce;
    return static_cast<int>(min(ceil_div(beyond_registers, kTermsAtOnce), most)) * kTermsAtOnce;
  }

  int parked_;
  ThreadTerms<Problem, Slots> in_registers_;
  size_t first_unheld_;
  size_t stride_;
  size_t size_;
};

/// A kernel of OnChipTerms, and what to launch it with.
template <class Kernel>
struct OnChipLaunch {
  Kernel kernel;
  int room;
  size_t shared_bytes;
};

/// `choose(slots)` returns the kernel for a compile-time number of slots. This takes the one with
/// the most that a thread fills, unless the problem's own arithmetic leaves too few registers.
template <class Problem, class Choose>
auto plan_on_chip(size_t terms_per_thread, int block, bool may_use_registers, Choose choose) {
  // This leaves some 90 of a thread's 255 registers for the arithmetic.
  constexpr int kMost = std::min<int>(512 / sizeof(ItemOf<Problem>), 24);
  const auto local_bytes = [](auto kernel) {
    cudaFuncAttributes attributes{};
    STRATBENCH_CHECK(cudaFuncGetAttributes(&attributes, kernel));
    return attributes.localSizeBytes;
  };
  auto kernel = choose(std::integral_constant<int, 0>{});
  const size_t unavoidable = local_bytes(kernel);
  size_t slots = 0;
  const auto consider = [&](auto more) {
    if (!may_use_registers || static_cast<size_t>(more) > terms_per_thread ||
        local_bytes(choose(more)) > unavoidable)
      return;
    kernel = choose(more);
    slots = more;
  };
  consider(std::integral_constant<int, kMost / 2>{});
  consider(std::integral_constant<int, kMost>{});

  const size_t slot_bytes = block * ParkedItem<ItemOf<Problem>>::kBytes;
  const size_t room =
      kTermsAtOnce * std::min<size_t>(ceil_div(terms_per_thread - slots, kTermsAtOnce),
                                      shared_memory_room(kernel) / slot_bytes / kTermsAtOnce);
  reserve_shared_memory(kernel, room * slot_bytes);
  return OnChipLaunch<decltype(kernel)>{kernel, static_cast<int>(room), room * slot_bytes};
}

}  // namespace stratbench::reduce_loop
