// What a program that ships a strategy does with it: captures it, replays it, and rebinds it.
//
// A trial is a class derived from Trial that has `job()`, `prepare(seed)`, which writes new inputs
// and spoils the outputs, and `expect_right()`.
#pragma once

#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/core/buffer.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/graph.hpp>
#include <stratbench/core/strategy.hpp>
#include <stratbench/step_loop/ladder.cuh>

#include <gtest/gtest.h>

#include <list>
#include <string>

namespace stratbench::shipping {

inline uint64_t noise(uint64_t seed, uint64_t index) { return bench::SplitMix::at(seed, index); }

template <class T>
struct Both {
  T* host;
  T* device;
};

/// Its arrays go to the device before the job and come back after it, all in the job's stream. So a
/// strategy that leaves the stream's order gives a wrong answer.
class Trial {
 public:
  void copy_arrays(bool to_device, cudaStream_t stream) const {
    for (const auto& [host, device] : arrays_) {
      copy_async(to_device ? device.data() : host.data(), to_device ? host.data() : device.data(),
                 host.size(), stream);
    }
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    strategy.run(stream);
  }

  template <class Strategy>
  void enqueue(Strategy& strategy, cudaStream_t stream) {
    strategy.enqueue(stream);
  }

  template <class Strategy, class Job>
  static void rebind(Strategy& strategy, const Job& job) {
    strategy.rebind(job);
  }

 protected:
  template <class T>
  Both<T> array(size_t count) {
    const auto& [host, device] = arrays_.emplace_back(PinnedBuffer<char>::zeroed(count * sizeof(T)),
                                                      DeviceBuffer<char>(count * sizeof(T)));
    return {reinterpret_cast<T*>(host.data()), reinterpret_cast<T*>(device.data())};
  }

 private:
  std::list<std::pair<PinnedBuffer<char>, DeviceBuffer<char>>> arrays_;
};

template <class Strategy, class OneTrial>
void run_and_replay(Strategy& strategy, OneTrial& trial, uint64_t seed) {
  const Stream stream;
  const auto expect_right_after = [&](const char* how, const auto& job) {
    SCOPED_TRACE(how);
    trial.prepare(++seed);
    job(stream);
    wait(stream);
    trial.expect_right();
  };
  if constexpr (kCanEnqueue<Strategy>) {
    const auto enqueue = [&](cudaStream_t on) {
      trial.copy_arrays(true, on);
      trial.enqueue(strategy, on);
      trial.copy_arrays(false, on);
    };
    // A wait or an allocation would make this throw.
    const Graph graph = Graph::capture(enqueue);
    expect_right_after("replayed", [&](cudaStream_t on) { graph.launch(on); });
    expect_right_after("queued", enqueue);
    expect_right_after("replayed again", [&](cudaStream_t on) { graph.launch(on); });
    // Each trip spoils the outputs, so the answer is that of the last.
    const auto trip = [&](cudaStream_t on) {
      trial.copy_arrays(true, on);
      trial.enqueue(strategy, on);
    };
    if ((Strategy::info.needs & needs::dynamic_parallelism) != 0) {
      EXPECT_THROW(step_loop::WhileGraph(step_loop::times(3), trip), CudaError);
    } else {
      const step_loop::WhileGraph loop(step_loop::times(3), trip);
      expect_right_after("inside a WHILE node", [&](cudaStream_t on) {
        loop.enqueue(on);
        trial.copy_arrays(false, on);
      });
    }
  }
  expect_right_after("run", [&](cudaStream_t on) {
    trial.copy_arrays(true, on);
    trial.run(strategy, on);
    trial.copy_arrays(false, on);
  });
}

/// Returns the names of those that have `enqueue`, with a space after each. One that this GPU
/// cannot run is named too.
template <class OneTrial, class... Strategies, class... Arguments>
std::string try_shipping(StrategyList<Strategies...> /*list*/, const Arguments&... arguments) {
  std::string with_enqueue;
  const auto one = [&](auto* type) {
    using Strategy = std::remove_pointer_t<decltype(type)>;
    SCOPED_TRACE(Strategy::info.name);
    if (kCanEnqueue<Strategy>) with_enqueue += std::string(Strategy::info.name) + " ";
    if (!unmet_need(Strategy::info.needs).empty()) return;
    OneTrial first(arguments...);
    OneTrial second(arguments...);
    EXPECT_NO_THROW({
      Strategy strategy(first.job());
      run_and_replay(strategy, first, 10);
      OneTrial::rebind(strategy, second.job());
      SCOPED_TRACE("after rebind");
      run_and_replay(strategy, second, 20);
    });
  };
  (one(static_cast<Strategies*>(nullptr)), ...);
  return with_enqueue;
}

}  // namespace stratbench::shipping
