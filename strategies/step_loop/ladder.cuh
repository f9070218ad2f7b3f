// The loop ladder: ways to repeat a step of your own kernels, from the simplest to the least work
// for the host.
//
//   const auto step = [=](cudaStream_t s) { relax<<<blocks, 256, 0, s>>>(x, done); };
//   stratbench::step_loop::GraphOfSteps solve(stratbench::step_loop::until_set(done), step, 16);
//   solve.run(stream);
//
// To read the flag, the host must wait for the GPU, which then idles until the next launch. Each
// rung pays that less often than the one before, which matters while a step takes tens of
// microseconds or less.
//
// CheckEvery and GraphOfSteps queue steps before they know of the end, so a step that comes after
// it must change nothing. The two graphs call `step` only in their constructors, so it must queue
// the same work every time. `run` gives the flag its first value, returns when the loop has ended,
// and throws TooManySteps at the limit.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/graph.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/step_loop/end.hpp>

#include <algorithm>
#include <functional>
#include <utility>

namespace stratbench::step_loop {

using Step = std::function<void(cudaStream_t)>;

namespace detail {

/// `flag` holds the flag's bytes.
__host__ __device__ inline bool has_ended(const End& end, uint64_t flag) {
  return (flag != 0) == (end.rule == End::Rule::until_set);
}

/// A loop that the host drives, in batches of steps with a look at the flag after each.
class Batches {
 public:
  Batches(const End& end, Step step, size_t batch)
      : end_(end), step_(std::move(step)), batch_(batch) {
    if (batch == 0) throw std::invalid_argument("a batch needs at least one step");
  }

  [[nodiscard]] size_t whole_batch() const { return std::min(batch_, end_.steps); }

  void enqueue(size_t steps, cudaStream_t stream) const {
    for (size_t i = 0; i < steps; ++i) {
      if (end_.rule == End::Rule::while_set) clear_flag(stream);
      step_(stream);
    }
    // A launch with <<<...>>> reports its error only to whoever asks.
    throw_on_error(cudaGetLastError(), "a launch of the step");
    if (end_.flag == nullptr) return;
    STRATBENCH_CHECK(cudaMemcpyAsync(flag_on_host_.data(), end_.flag, end_.flag_bytes,
                                     cudaMemcpyDeviceToHost, stream));
  }

  /// `enqueue_batch(steps)` stands in for `enqueue`. Only the last batch may be short.
  template <class EnqueueBatch>
  void run(cudaStream_t stream, EnqueueBatch enqueue_batch) const {
    if (end_.rule == End::Rule::until_set || end_.rule == End::Rule::until_cleared) {
      clear_flag(stream);
    }
    if (end_.rule == End::Rule::until_cleared) {
      STRATBENCH_CHECK(cudaMemsetAsync(end_.flag, 1, 1, stream));
    }
    for (size_t taken = 0; taken < end_.steps; taken += batch_) {
      enqueue_batch(std::min(batch_, end_.steps - taken));
      if (end_.flag == nullptr) continue;
      wait(stream);
      if (has_ended(end_, flag_on_host_[0])) return;
    }
    if (end_.flag != nullptr) throw TooManySteps(end_.steps);
    wait(stream);
  }

 private:
  void clear_flag(cudaStream_t stream) const {
    STRATBENCH_CHECK(cudaMemsetAsync(end_.flag, 0, end_.flag_bytes, stream));
  }

  End end_;
  Step step_;
  size_t batch_;
  PinnedBuffer<uint64_t> flag_on_host_ = PinnedBuffer<uint64_t>::zeroed(1);
};

/// What a WHILE node's two small kernels share.
struct DeviceLoop {
  End end;
  size_t* steps_taken;
  bool* has_hit_limit;  ///< In mapped memory.

  __device__ void write_flag(unsigned char value) const {
    for (size_t byte = 0; byte < end.flag_bytes; ++byte) {
      static_cast<unsigned char*>(end.flag)[byte] = byte == 0 ? value : 0;
    }
  }

  [[nodiscard]] __device__ uint64_t read_flag() const {
    uint64_t any = 0;
    for (size_t byte = 0; byte < end.flag_bytes; ++byte) {
      any |= static_cast<const unsigned char*>(end.flag)[byte];
    }
    return any;
  }
};

// These are templates so that several files of a program may include them.

template <class Loop>
__global__ void enter_loop(Loop loop, cudaGraphConditionalHandle condition) {
  *loop.steps_taken = 0;
  loop.write_flag(loop.end.rule == End::Rule::until_cleared ? 1 : 0);
  cudaGraphSetConditional(condition, loop.end.steps > 0 ? 1 : 0);
  if (loop.end.steps == 0 && loop.end.flag != nullptr) *loop.has_hit_limit = true;
}

template <class Loop>
__global__ void decide(Loop loop, cudaGraphConditionalHandle condition) {
  const bool has_flag = loop.end.flag != nullptr;
  const size_t taken = *loop.steps_taken + 1;
  const bool is_over = has_flag && has_ended(loop.end, loop.read_flag());
  *loop.steps_taken = taken;
  if (is_over || taken == loop.end.steps) {
    if (has_flag && !is_over) *loop.has_hit_limit = true;
    cudaGraphSetConditional(condition, 0);
  } else if (loop.end.rule == End::Rule::while_set) {
    loop.write_flag(0);
  }
}

}  // namespace detail

/// check_every: several steps are queued between looks at the flag.
class CheckEvery {
 public:
  CheckEvery(const End& end, Step step, size_t steps = 16)
      : batches_(end, std::move(step), steps) {}

  void run(cudaStream_t stream) const {
    batches_.run(stream, [&](size_t steps) { batches_.enqueue(steps, stream); });
  }

 private:
  detail::Batches batches_;
};

/// wait_each: the host waits for the flag after every step, as most programs do.
struct WaitEach : CheckEvery {
  WaitEach(const End& end, Step step) : CheckEvery(end, std::move(step), 1) {}
};

/// queued: a fixed count has no flag to wait for, so all its steps are queued at once.
struct Queued : CheckEvery {
  Queued(const End& end, Step step) : CheckEvery(end, std::move(step), 1) {
    if (end.flag != nullptr) throw std::invalid_argument("Queued needs a fixed count of steps");
  }
};

/// graph_of_steps: the steps between two looks at the flag are one graph, and so cost one launch.
class GraphOfSteps {
 public:
  GraphOfSteps(const End& end, Step step, size_t steps = 16)
      : batches_(end, std::move(step), steps), whole_(capture(batches_.whole_batch())) {
    // A loop with a flag reaches its short batch only when it is about to fail.
    if (end.flag == nullptr && end.steps > steps && end.steps % steps != 0) {
      last_ = capture(end.steps % steps);
    }
  }

  void run(cudaStream_t stream) const {
    batches_.run(stream, [&](size_t steps) {
      const Graph& graph = steps == batches_.whole_batch() ? whole_ : last_;
      graph.executable() != nullptr ? graph.launch(stream) : batches_.enqueue(steps, stream);
    });
  }

 private:
  [[nodiscard]] Graph capture(size_t steps) const {
    return Graph::capture([&](cudaStream_t stream) { batches_.enqueue(steps, stream); });
  }

  detail::Batches batches_;
  Graph whole_;
  Graph last_;
};

/// while_graph: a graph's WHILE node repeats the step, and a small kernel looks at the flag. No
/// step is surplus and the host is free, but a trip round the node costs as much as several nodes.
class WhileGraph {
 public:
  WhileGraph(const End& end, Step step)
      : step_(std::move(step)), loop_{end, steps_taken_.data(), has_hit_limit_.data()} {
    // A capture that fails is cleaner to undo in a graph of its own than inside a node.
    Graph::record(Stream(), step_);
    graph_ = Graph::capture([&](cudaStream_t stream) { add_to_capture(stream); });
  }

  void run(cudaStream_t stream) const {
    graph_.launch(stream);
    wait(stream);
    throw_if_limit_was_hit();
  }

  /// Returns at once, and can be captured. Call `throw_if_limit_was_hit` when it has finished.
  void enqueue(cudaStream_t stream) const {
    graph_.launch_or_capture(stream, [&](cudaStream_t) { add_to_capture(stream); });
  }

  void throw_if_limit_was_hit() const {
    if (std::exchange(has_hit_limit_[0], false)) throw TooManySteps(loop_.end.steps);
  }

 private:
  void add_to_capture(cudaStream_t capturing) const {
    Graph::add_loop_to_capture(
        capturing,
        [&](cudaStream_t stream, cudaGraphConditionalHandle condition) {
          launch(detail::enter_loop<detail::DeviceLoop>, {}, stream, loop_, condition);
        },
        [&](cudaStream_t stream, cudaGraphConditionalHandle condition) {
          step_(stream);
          throw_on_error(cudaGetLastError(), "a launch of the step");
          launch(detail::decide<detail::DeviceLoop>, {}, stream, loop_, condition);
        });
  }

  Step step_;
  DeviceBuffer<size_t> steps_taken_{1};
  PinnedBuffer<bool> has_hit_limit_ = PinnedBuffer<bool>::zeroed(1);
  detail::DeviceLoop loop_;
  Graph graph_;
};

}  // namespace stratbench::step_loop
