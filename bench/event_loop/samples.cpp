#include <stratbench/bench/event_loop/samples.hpp>

#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <string_view>

namespace stratbench::gillespie {
namespace {

/// A name from the model stays one cell, and a spreadsheet does not take it for a formula.
void print_heading(const std::string& name) {
  const bool formula = std::string_view("=+-@\t\r").find(name[0]) != std::string_view::npos;
  const bool quoted = name.find_first_of(",\"\r\n") != std::string::npos;
  std::string cell = formula ? "'" : "";
  for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
  std::printf(quoted ? ",\"%s\"" : ",%s", cell.c_str());
}

}  // namespace

Samples::Samples(const Network& network, bool each) : network_(network), each_(each) {
  if (!each) {
    moments_.resize((network.intervals + 1) * network.species.size());
    return;
  }
  std::printf("trajectory,time");
  for (const std::string& name : network.species) print_heading(name);
  std::puts("");
}

void Samples::add(uint64_t trajectory, int sample, const double* counts) {
  const size_t species = network_.species.size();
  if (each_) {
    std::printf("%" PRIu64 ",%.15g", trajectory, network_.sample_time(sample));
    for (size_t i = 0; i < species; ++i) std::printf(",%" PRId64, static_cast<int64_t>(counts[i]));
    std::puts("");
    return;
  }
  for (size_t i = 0; i < species; ++i) {
    Moments& moments = moments_[sample * species + i];
    const double surprise = counts[i] - moments.mean;
    moments.mean += surprise / ++moments.count;
    moments.squares += surprise * (counts[i] - moments.mean);
  }
}

void Samples::finish() const {
  if (each_) return;
  std::printf("time");
  for (const std::string& name : network_.species) {
    print_heading(name + "-mean");
    print_heading(name + "-sd");
  }
  auto moments = moments_.begin();
  for (int sample = 0; sample <= network_.intervals; ++sample) {
    std::printf("\n%.15g", network_.sample_time(sample));
    for (size_t i = 0; i < network_.species.size(); ++i, ++moments) {
      const double variance = moments->count > 1 ? moments->squares / (moments->count - 1) : 0;
      std::printf(",%.15g,%.15g", moments->mean, std::sqrt(variance));
    }
  }
  std::puts("");
}

}  // namespace stratbench::gillespie
