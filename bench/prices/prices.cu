// The prices from which `stratbench diagnose` predicts, in microseconds, as one JSON object.
//
// They are rows of the price list and of `transfer`, and the few sequences of calls that those
// lack. The diagnosis runs this with and without the tracer, and the difference is the tracer's own
// cost. It links no harness, so that it starts and ends within a second or two.
#include <stratbench/bench/prices/sequences.cuh>
#include <stratbench/overheads/allocation.cuh>
#include <stratbench/overheads/graphs.cuh>
#include <stratbench/overheads/launches.cuh>
#include <stratbench/overheads/waits.cuh>
#include <stratbench/transfer/pageable.cuh>
#include <stratbench/transfer/pinned.cuh>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

using namespace stratbench;
using namespace stratbench::overheads;
using namespace stratbench::prices;

namespace {

constexpr size_t kLargestCopy = size_t{16} << 20U;

class PriceList {
 public:
  void add(const std::string& name, double operations, std::function<void()> run) {
    rows_.push_back({name, operations, std::move(run), {}});
  }

  template <class Probe>
  void add(const std::string& name) {
    const auto probe = std::make_shared<Probe>(Job{});
    probe->run(stream_);
    if (probe->evidence() != probe->due()) throw std::runtime_error(name + " left work undone");
    add(name, probe->operations(), [this, probe] { probe->run(stream_); });
  }

  template <class Copy>
  void add_copy(const std::string& name, const transfer::Job& job) {
    const auto copy = std::make_shared<Copy>(job);
    const int copies = job.bytes <= size_t{256} << 10U ? 8 : 1;
    add(name, copies, [this, copy, copies] {
      for (int i = 0; i < copies; ++i) copy->run(stream_);
    });
  }

  /// The rows take turns, so that a slow moment of the machine spoils no more than a sample of
  /// each.
  void print_medians() {
    constexpr int kRounds = 9;
    for (int round = 0; round < kRounds; ++round) {
      for (Row& row : rows_) {
        row.run();
        const auto start = std::chrono::steady_clock::now();
        row.run();
        const std::chrono::duration<double, std::micro> took =
            std::chrono::steady_clock::now() - start;
        row.samples.push_back(took.count() / row.operations);
      }
    }
    std::cout << "{\"multiprocessors\": " << multiprocessors();
    for (Row& row : rows_) {
      std::sort(row.samples.begin(), row.samples.end());
      std::cout << ", \"" << row.name << "\": " << row.samples[kRounds / 2];
    }
    std::cout << "}\n";
  }

 private:
  struct Row {
    std::string name;
    double operations;
    std::function<void()> run;
    std::vector<double> samples;
  };

  Stream stream_;
  std::vector<Row> rows_;
};

void print_prices() {
  std::vector<char> host(2 * kLargestCopy, 1);
  const DeviceBuffer<char> device(kLargestCopy);
  PriceList list;
  list.add<QueuedLaunch>("queued_launch");
  list.add<LaunchAndWait<cudaDeviceScheduleAuto>>("launch_and_wait");
  list.add<IdleWait>("idle_wait");
  list.add<LaunchAndRead<0>>("launch_and_read");
  list.add<LaunchAndRead<4000>>("short_and_read");
  list.add<Between<Joint::nothing, Form::stream>>("long_in_stream");
  list.add<Between<Joint::copy, Form::stream>>("long_and_copy_in_stream");
  list.add<Between<Joint::nothing, Form::graph>>("long_in_graph");
  list.add<Between<Joint::fill, Form::graph>>("long_and_fill_in_graph");
  list.add<Between<Joint::nothing, Form::graph_each>>("long_as_graph");
  list.add<Replay>("queued_graph");
  list.add<GraphNode>("graph_node");
  list.add<GraphBuild>("graph_build");
  list.add<WhilePass>("while_pass");
  list.add<AllocatePinned>("pin_4_mib");
  list.add<BothWays>("both_ways_4_mib");
  list.add("pack_1_mib", 1, [&] { std::memcpy(&host[kLargestCopy], host.data(), 1U << 20U); });
  for (const auto way : {transfer::Direction::to_device, transfer::Direction::to_host}) {
    for (const size_t bytes : {size_t{4}, size_t{8} << 10U, size_t{64} << 10U, size_t{256} << 10U,
                               size_t{4} << 20U, kLargestCopy}) {
      const transfer::Job job{host.data(), device.data(), bytes, way};
      const std::string name =
          (way == transfer::Direction::to_host ? " download " : " upload ") + std::to_string(bytes);
      list.add_copy<transfer::Pinned>("pinned" + name, job);
      // The diagnosis takes the time of a large pageable copy from the program's own trace.
      if (bytes <= size_t{64} << 10U) list.add_copy<transfer::Pageable>("pageable" + name, job);
    }
  }
  list.print_medians();
}

}  // namespace

int main() {
  try {
    print_prices();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
