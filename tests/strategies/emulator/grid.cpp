// Runs one kernel launch. A lane, a warp or a block runs as far ahead of the others as its barriers
// let it, because that is what shows a missing one.
#include <cuda_runtime.h>
#include <boost/context/fiber.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <numeric>
#include <string_view>
#include <vector>

#include "shared_memory.hpp"

namespace emulator {
namespace {

namespace context = boost::context;

constexpr unsigned kWarp = 32;

/// Hands the stacks of finished fibres to new ones.
struct StackPool {
  static constexpr size_t kBytes = size_t{64} << 10U;

  static std::vector<void*>& spare() {
    static std::vector<void*> tops;
    return tops;
  }

  static context::stack_context allocate() {
    if (spare().empty()) return context::fixedsize_stack(kBytes).allocate();
    context::stack_context stack;
    stack.size = kBytes;
    stack.sp = spare().back();
    spare().pop_back();
    return stack;
  }

  static void deallocate(const context::stack_context& stack) { spare().push_back(stack.sp); }
};

struct Thread {
  enum class State : uint8_t { ready, yielded, at_barrier, at_warp_operation, exited };

  [[nodiscard]] bool can_run() const { return state == State::ready || state == State::yielded; }

  State state = State::ready;
  context::fiber fibre;
  context::fiber scheduler;
  uint64_t nanoseconds = 0;
  bool predicate = false;
  std::string_view operation;
  unsigned mask = 0;
  uint64_t value = 0;
  std::shared_ptr<const WarpValues> met;
};

class Barrier {
 public:
  void arrive(Thread& thread) {
    thread.state = Thread::State::at_barrier;
    waiting_.push_back(&thread);
  }

  void release_if(size_t expected) {
    if (waiting_.size() < expected) return;
    const bool any = std::any_of(waiting_.begin(), waiting_.end(), std::mem_fn(&Thread::predicate));
    for (Thread* thread : waiting_) {
      thread->state = Thread::State::ready;
      thread->predicate = any;
    }
    waiting_.clear();
  }

 private:
  std::vector<Thread*> waiting_;
};

struct Block {
  unsigned index;
  std::vector<Thread> threads;
  size_t live;
  bool has_run = false;
  Barrier barrier = {};
  Barrier named_barrier = {};
  SharedMemory shared = {};
};

template <class T>
std::vector<T> shuffled(std::vector<T> values) {
  std::shuffle(values.begin(), values.end(), order());
  return values;
}

std::vector<unsigned> shuffled_indices(size_t count) {
  std::vector<unsigned> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return shuffled(std::move(indices));
}

class Grid {
 public:
  explicit Grid(const Launch& launch)
      : launch_(launch),
        unstarted_(shuffled_indices(launch.blocks)),
        live_(size_t{launch.blocks} * launch.threads) {}

  void run() {
    const size_t room = kMultiprocessors *
                        resident_blocks_per_multiprocessor(launch_.threads, launch_.shared_bytes);
    while (live_ > 0) {
      while (blocks_.size() < room && !unstarted_.empty()) start_block();
      std::vector<Block*> runnable;
      for (Block& block : blocks_) {
        if (can_run(block)) runnable.push_back(&block);
      }
      if (runnable.empty()) fault("deadlock: threads wait at barriers that the others never reach");
      for (Block* block : shuffled(runnable)) take_turn(*block);
      blocks_.remove_if([](const Block& block) { return block.live == 0; });
    }
  }

  [[nodiscard]] Thread& thread() const { return block_->threads[threadIdx.x]; }

  void pause() const { thread().scheduler = std::move(thread().scheduler).resume(); }

  void sync_block() { wait_at(block_->barrier, block_->live); }
  void sync_some_of_block(unsigned threads) { wait_at(block_->named_barrier, threads); }
  void sync_grid() { wait_at(barrier_, live_); }

  void meet_warp() {
    thread().state = Thread::State::at_warp_operation;
    complete_warp_operation(threadIdx.x);
    pause();
  }

  void* in_shared_memory_of(unsigned index, void* variable) {
    if (index == block_->index) return variable;
    for (Block& block : blocks_) {
      if (block.index == index && block.has_run && block.live > 0)
        return block.shared.copy_of(variable);
    }
    fault("a block used the shared memory of one that is not running");
  }

 private:
  static bool can_run(const Block& block) {
    return std::any_of(block.threads.begin(), block.threads.end(), std::mem_fn(&Thread::can_run));
  }

  void start_block() {
    const unsigned size = launch_.threads;
    Block& block = blocks_.emplace_back(Block{unstarted_.back(), std::vector<Thread>(size), size});
    unstarted_.pop_back();
    for (Thread& thread : block.threads) {
      thread.fibre = {std::allocator_arg, StackPool{}, [this, &thread](context::fiber&& scheduler) {
                        thread.scheduler = std::move(scheduler);
                        launch_.kernel();
                        exit_thread();
                        return std::move(thread.scheduler);
                      }};
    }
  }

  /// Half of the turns end early, so that blocks also meet each other halfway through their work.
  void take_turn(Block& block) {
    block_ = &block;
    block.has_run = true;
    blockIdx = {block.index, 0, 0};
    block.shared.swap_in();
    const bool brief = order()() % 2 == 0;
    for (bool progressed = true; progressed;) {
      progressed = false;
      for (const unsigned warp : shuffled_indices((launch_.threads + kWarp - 1) / kWarp)) {
        progressed |= run_warp(warp * kWarp);
      }
      if (brief && order()() % 2 == 0) break;
    }
    if (block.live == 0) SharedMemory::check_bounds(launch_.shared_bytes);
    block.shared.swap_out();
  }

  /// Runs the lanes until each waits or yields. Returns whether any did more than yield, which may
  /// be a spin on another block.
  bool run_warp(unsigned first) {
    const std::vector<unsigned> lanes = shuffled_indices(std::min(kWarp, launch_.threads - first));
    bool progressed = false;
    for (bool again = true; again;) {
      again = false;
      for (const unsigned lane : lanes) {
        Thread& thread = block_->threads[first + lane];
        if (!thread.can_run()) continue;
        threadIdx = {first + lane, 0, 0};
        thread.fibre = std::move(thread.fibre).resume();
        again |= thread.state != Thread::State::yielded;
      }
      progressed |= again;
    }
    return progressed;
  }

  void wait_at(Barrier& barrier, size_t expected) const {
    barrier.arrive(thread());
    barrier.release_if(expected);
    pause();
  }

  /// Threads that have exited are not waited for.
  void exit_thread() {
    thread().state = Thread::State::exited;
    block_->barrier.release_if(--block_->live);
    barrier_.release_if(--live_);
    const unsigned first = threadIdx.x / kWarp * kWarp;
    for (unsigned index = first; index < std::min(first + kWarp, launch_.threads); ++index) {
      if (block_->threads[index].state == Thread::State::at_warp_operation) {
        complete_warp_operation(index);
      }
    }
  }

  /// Wakes the lanes that share this thread's operation, if all of them have arrived.
  void complete_warp_operation(unsigned index) const {
    const Thread& one = block_->threads[index];
    const unsigned first = index / kWarp * kWarp;
    Thread* const warp = &block_->threads[first];
    WarpValues met{};
    for (unsigned lane = 0; lane < std::min(kWarp, launch_.threads - first); ++lane) {
      const Thread& other = warp[lane];
      if ((one.mask >> lane & 1U) == 0 || other.state == Thread::State::exited) continue;
      if (other.state != Thread::State::at_warp_operation || other.mask != one.mask) return;
      if (other.operation != one.operation) fault("a warp's lanes are at different operations");
      met.lanes |= 1U << lane;
      met.values[lane] = other.value;
    }
    const auto shared = std::make_shared<const WarpValues>(met);
    for (unsigned lane = 0; lane < kWarp; ++lane) {
      if ((met.lanes >> lane & 1U) == 0) continue;
      warp[lane].state = Thread::State::ready;
      warp[lane].met = shared;
    }
  }

  const Launch& launch_;
  std::vector<unsigned> unstarted_;
  size_t live_;
  std::list<Block> blocks_;
  Block* block_ = nullptr;
  Barrier barrier_;
};

Grid* running = nullptr;

}  // namespace

std::mt19937& order() {
  static std::mt19937 generator;  // NOLINT(bugprone-random-generator-seed): the tests seed it.
  return generator;
}

void fault(const std::string& what) {
  std::fflush(stdout);
  std::fprintf(stderr, "Emulated GPU fault: %s (block %u, thread %u)\n", what.c_str(), blockIdx.x,
               threadIdx.x);
  std::_Exit(1);
}

int resident_blocks_per_multiprocessor(unsigned threads, size_t shared_bytes) {
  return static_cast<int>(
      std::min<size_t>({kBlocksPerMultiprocessor, kThreadsPerMultiprocessor / threads,
                        kSharedBytes / std::max<size_t>(shared_bytes, 1)}));
}

void run_grid(const Launch& launch) {
  gridDim = launch.blocks;
  blockDim = launch.threads;
  Grid grid(launch);
  running = &grid;
  grid.run();
  running = nullptr;
}

void yield() {
  if (running == nullptr) return;
  running->thread().state = Thread::State::yielded;
  running->pause();
}

/// Each reading is a millisecond on, so that a kernel's time limits pass quickly.
uint64_t nanoseconds() { return running->thread().nanoseconds += 1'000'000; }

bool sync_block(bool predicate) {
  running->thread().predicate = predicate;
  running->sync_block();
  return running->thread().predicate;
}

void sync_some_of_block(unsigned threads) { running->sync_some_of_block(threads); }

void sync_grid() { running->sync_grid(); }

std::shared_ptr<const WarpValues> meet_warp(const char* operation, unsigned mask, uint64_t value) {
  if ((mask >> threadIdx.x % kWarp & 1U) == 0) fault("a lane is missing from its own mask");
  Thread& thread = running->thread();
  thread.operation = operation;
  thread.mask = mask;
  thread.value = value;
  running->meet_warp();
  return std::move(thread.met);
}

void* in_shared_memory_of(unsigned block, void* variable) {
  return running->in_shared_memory_of(block, variable);
}

}  // namespace emulator
