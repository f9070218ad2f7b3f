#include <stratbench/bench/harness/output/console.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <set>

namespace stratbench::bench {
namespace {

constexpr int kNameWidth = 72;
constexpr int kTimeWidth = 12;
constexpr int kCounterWidth = 16;

class Table {
 public:
  Table(const PointResult& result, const Options& options, std::ostream& out)
      : options_(options), out_(out) {
    for (const Outcome& outcome : result.outcomes) {
      if (!options.counters_in_columns || outcome.samples.empty()) continue;
      for (const auto& counter : outcome.counters) columns_.insert(counter.first);
    }
    if (columns_.empty()) return;
    out_ << std::string(kNameWidth + kTimeWidth + 2 + options.time_unit.size(), ' ') << std::right;
    for (const std::string& column : columns_) out_ << std::setw(kCounterWidth) << column;
    out_ << '\n';
  }

  void print(const Outcome& outcome) {
    if (outcome.samples.empty()) {
      const char* const passed = outcome.counters.count("disagrees") != 0 ? "disagrees" : "right";
      print_name(outcome.name);
      out_ << (outcome.no_time ? outcome.no_time->message() : passed) << '\n';
    } else if (options_.prints_every_sample) {
      for (const Sample& sample : outcome.samples)
        print_time(outcome.name, outcome, sample.seconds);
      print_time(outcome.name + "_median", outcome, outcome.median_seconds());
    } else {
      print_time(outcome.name, outcome, outcome.median_seconds());
    }
  }

 private:
  void print_name(const std::string& name) {
    out_ << (options_.colour ? "\033[32m" : "") << std::left << std::setw(kNameWidth) << name
         << (options_.colour ? "\033[0m " : " ");
  }

  void print_time(const std::string& name, const Outcome& outcome, double seconds) {
    print_name(name);
    // Every unit shows the time to ten nanoseconds.
    const auto decimals = static_cast<int>(std::lround(8 - std::log10(options_.in_time_unit(1))));
    out_ << std::right << std::fixed << std::setprecision(std::max(decimals, 0))
         << std::setw(kTimeWidth) << options_.in_time_unit(seconds) << ' ' << options_.time_unit
         << std::defaultfloat << std::setprecision(6);
    for (const std::string& column : columns_) {
      out_ << std::setw(kCounterWidth);
      const auto counter = outcome.counters.find(column);
      counter != outcome.counters.end() ? out_ << counter->second : out_ << "";
    }
    out_ << '\n';
  }

  const Options& options_;
  std::ostream& out_;
  std::set<std::string> columns_;
};

}  // namespace

void print_point(const PointResult& result, const Options& options, std::ostream& out) {
  Table table(result, options, out);
  for (const Outcome& outcome : result.outcomes) table.print(outcome);
  if (options.action != Options::Action::check) {
    for (const PointCondition& each : result.conditions)
      out << "Warning: " << each.message << ".\n";
  }
  out.flush();
}

}  // namespace stratbench::bench
