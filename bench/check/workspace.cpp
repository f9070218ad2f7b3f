#include <stratbench/bench/check/workspace.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/core/stream.hpp>

#include <algorithm>
#include <utility>

namespace stratbench::bench::checking {
namespace {

void lay_out_outputs(Job& job) {
  std::deque<Output> outputs;
  for (Output& output : job.outputs) {
    output.lay_out();
    const auto shares_count = [&](const Output& other) {
      return other.count && output.count && other.count->array == output.count->array &&
             other.count->offset == output.count->offset && !other.test && !output.test;
    };
    const auto partner =
        output.count ? std::find_if(outputs.begin(), outputs.end(), shares_count) : outputs.end();
    partner != outputs.end() ? partner->join(output) : outputs.push_back(std::move(output));
  }
  job.outputs = std::move(outputs);
}

}  // namespace

Workspace::Workspace(std::shared_ptr<Job> job) : job_(std::move(job)) {
  lay_out_outputs(*job_);
  for (Array& array : job_->arrays) {
    if (array.is_read_only()) array.adopt_contents();
    declared_.push_back(array.start());
  }
  load(declared_);
}

void Workspace::load(const Starts& starts, bool again) {
  const auto is_risky = [](const auto& start) { return start && start->may_crash_right_code(); };
  if (std::none_of(starts.begin(), starts.end(), is_risky)) {
    experiment_.reset();
  } else if (!experiment_) {
    experiment_.emplace(kAlteredIntegers);
  }
  inputs_in_place_.resize(starts.size());
  bool uses_device = false;
  for (size_t index = 0; index < starts.size(); ++index) {
    Array& array = job_->arrays[index];
    array.start_from(starts[index]);
    if (!array.is_read_only() || (inputs_in_place_[index] == starts[index] && !again)) continue;
    inputs_in_place_[index] = starts[index];
    for (const Side side : {Side::host, Side::device}) {
      if (array.is_on(side)) array.restore(side);
    }
    uses_device |= array.is_on(Side::device);
  }
  if (uses_device) wait(cudaStreamLegacy);
}

void Workspace::restore(Side side, const std::vector<const Array*>& spared) {
  for (Array& array : job_->arrays) {
    if (array.is_read_only() || !array.is_on(side) || array.description().is_collected) continue;
    if (std::find(spared.begin(), spared.end(), &array) == spared.end()) array.restore(side);
  }
  if (side == Side::device) wait(cudaStreamLegacy);
}

void Workspace::poison(Side side) {
  for (Array& array : job_->arrays) {
    if (array.is_on(side)) array.poison(side);
  }
}

std::string Workspace::repair(Side side) {
  const std::string on_host = repair_only(Side::host);
  const std::string on_device = side == Side::device ? repair_only(side) : "";
  return on_device.empty() ? on_host : on_device;
}

std::string Workspace::repair_only(Side side) {
  std::optional<Guard>& guard = guards_[static_cast<size_t>(side)];
  if (!guard) {
    std::vector<Span> spans;
    for (Array& array : job_->arrays) {
      for (const Span& margin : array.margins(side)) spans.push_back(margin);
      if (array.is_read_only() && array.is_on(side))
        spans.push_back({array.on(side), array.bytes()});
    }
    guard = Guard{Region(side, spans)};
  }
  const auto intact = guard->intact.find(inputs_in_place_);
  if (intact != guard->intact.end() && intact->second == guard->region.fingerprint()) return "";
  std::string first_damage;
  for (Array& array : job_->arrays) {
    const std::string damage = array.repair(side);
    if (first_damage.empty()) first_damage = damage;
  }
  guard->intact[inputs_in_place_] = guard->region.fingerprint();
  return first_damage;
}

bool Workspace::is_slow_to_load() const {
  size_t bytes = 0;
  for (const Array& array : job_->arrays) {
    if (array.is_read_only() && array.is_on(Side::host)) bytes += array.bytes();
  }
  return bytes > (size_t{4} << 20U) || job_->arrays.size() > 256;
}

void Workspace::run(const Source& source, const Starts& starts) {
  load(starts);
  poison(source.side);
  restore(source.side);
  try {
    renew_deadline();
    source.run();
    job_->collect(source.side);
  } catch (const std::exception&) {
    repair(source.side);
    throw;
  }
  const std::string damage = repair(source.side);
  if (!damage.empty() && !source.is_reference) throw WrongAnswer(damage);
}

Answer Workspace::answer_of(const Source& source, const Starts& starts) {
  run(source, starts);
  const uint64_t fingerprint = fingerprint_of_answer(source.side);
  Answer answer;
  for (size_t output = 0; output < job_->outputs.size(); ++output) {
    answer.push_back(read(output, source.side, fingerprint));
  }
  answers_given_[fingerprint].assign(answer.begin(), answer.end());
  return answer;
}

Elements Workspace::read(size_t output, Side side, std::optional<uint64_t> fingerprint) const {
  const auto given = fingerprint ? answers_given_.find(*fingerprint) : answers_given_.end();
  const Elements known = given != answers_given_.end() ? given->second[output].lock() : nullptr;
  return known ? known : job_->outputs[output].read(side);
}

uint64_t Workspace::fingerprint_of_answer(Side side) {
  std::optional<Region>& region = answers_[static_cast<size_t>(side)];
  if (!region) {
    std::vector<Span> spans;
    for (const Output& output : job_->outputs) {
      for (Array* const array : output.arrays) spans.push_back({array->on(side), array->bytes()});
      if (const auto& count = output.count) {
        spans.push_back({count->array->on(side) + count->offset, count->number.bytes});
      }
    }
    region.emplace(side, spans);
  }
  uint64_t sum = region->fingerprint();
  for (const Output& output : job_->outputs) {
    if (!output.numbers) continue;
    const Elements numbers = output.read(side);
    sum = 3 * sum + Region(Side::host, {{numbers->data(), numbers->size()}}).fingerprint();
  }
  return sum;
}

}  // namespace stratbench::bench::checking
