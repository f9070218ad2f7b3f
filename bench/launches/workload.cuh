// Replays a chain of kernels, and changes it between replays as the point asks.
#pragma once

#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/bench/launches/chain.cuh>
#include <stratbench/bench/launches/strategies.cuh>

namespace stratbench::launches {

inline Changes changes_at(const bench::Point& point) {
  if (point.is("changes", "nothing")) return Changes::nothing;
  return point.is("changes", "arguments") ? Changes::arguments : Changes::shape;
}

/// At the GPU's peak clock, which CUDA gives in kHz.
inline int cycles_of(double microseconds) {
  return static_cast<int>(microseconds * device_attribute(cudaDevAttrClockRate) / 1000);
}

template <int Bytes>
class Replays : public bench::WorkloadDefaults {
 public:
  explicit Replays(const bench::Point& point)
      : chain_(static_cast<int>(point.count("kernels")), static_cast<int>(point.count("blocks")),
               cycles_of(point.number("duration")), changes_at(point), point.seed(1)) {
    load_kernels_and_graphs();
  }

  Job<Bytes> job(const Info&) { return chain_.job(); }
  bench::Work least_work() const { return {static_cast<double>(chain_.job().most_kernels)}; }

  template <class Strategy>
  void poison(Strategy&) {
    chain_.fill_output(bench::kPoison);
  }

  template <class Strategy>
  void reset(Strategy&) {
    chain_.change();
  }

  template <class Strategy>
  void check(Strategy&) {
    chain_.check();
  }

 private:
  /// A process pays for these once. They would swamp what it costs to build a short graph.
  static void load_kernels_and_graphs() {
    const Chain<Bytes> chain(2, 1, 0, Changes::nothing, 0);
    const Stream stream;
    InStream<Bytes>(chain.job()).run(stream);
    PlainGraph<Bytes>(chain.job()).run(stream);
    if (unmet_need(needs::dependent_launch).empty()) GraphDependent<Bytes>(chain.job()).run(stream);
  }

  Chain<Bytes> chain_;
};

}  // namespace stratbench::launches
