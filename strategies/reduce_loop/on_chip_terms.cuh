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
inline constexpr const char* kNeedsItems = "read-only inputs that `item` returns";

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

/// Terms first, first + stride, ..., of which `Slots` are in registers and `room` more are parked.
/// A thread reads only what it parked itself, so that needs no barrier.
template <class Problem, int Slots>
class OnChipTerms {
  using Parked = ParkedItem<ItemOf<Problem>>;
  using Sum = SumOf<Problem>;

 public:
  __device__ OnChipTerms(const Problem& problem, size_t first, size_t stride, size_t size, int room)
      : in_registers_(problem, first, stride, size), stride_(stride), size_(size) {
    const size_t next = first + Slots * stride;
    parked_ = next < size ? static_cast<int>(min(ceil_div(size - next, stride), size_t(room))) : 0;
    first_unheld_ = next + parked_ * stride;
#pragma unroll 4
    for (int slot = 0; slot < parked_; ++slot)
      Parked::store(slot, problem.item(next + slot * stride));
  }

  __device__ Sum sum(const Problem& problem, const StateOf<Problem>& state) const {
    const auto coefficients = coefficients_of(problem, state);
    const auto parked = [&](int slot) { return problem.term(Parked::load(slot), coefficients); };
    Sum sum{};
    if constexpr (Slots > 0) sum = in_registers_.sum_with(problem, coefficients);
    // So few warps hide no latency, so each takes several terms at a time.
    int slot = 0;
#pragma unroll 1
    for (; slot + 4 <= parked_; slot += 4) {
      sum = sum + ((parked(slot) + parked(slot + 1)) + (parked(slot + 2) + parked(slot + 3)));
    }
    if (parked_ % 4 >= 2) sum = sum + (parked(slot) + parked(slot + 1));
    if (parked_ % 2 == 1) sum = sum + parked(parked_ - 1);
    return sum + strided_sum(problem, coefficients, first_unheld_, stride_, size_);
  }

 private:
  ThreadTerms<Problem, Slots> in_registers_;
  int parked_;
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
  // This leaves some 80 of a thread's 255 registers for the arithmetic.
  constexpr int kMost = std::min<int>(704 / sizeof(ItemOf<Problem>), 24);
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
  const size_t room = std::min(terms_per_thread - slots, shared_memory_room(kernel) / slot_bytes);
  reserve_shared_memory(kernel, room * slot_bytes);
  return OnChipLaunch<decltype(kernel)>{kernel, static_cast<int>(room), room * slot_bytes};
}

}  // namespace stratbench::reduce_loop
