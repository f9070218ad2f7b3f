#include <stratbench/bench/check/other_inputs.hpp>
#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/harness/split_mix.hpp>

#include <algorithm>

namespace stratbench::bench::checking {
namespace {

bool hold_the_same(const std::shared_ptr<const Contents>& one,
                   const std::shared_ptr<const Contents>& other) {
  return one == other || (one && other && *one->values() == *other->values());
}

/// An output of a few floats needs more sets to show how far each of them moves.
size_t sets_worth_making(const Job& job) {
  if (job.bytes() > 1e9) return 1;
  const auto has_few_floats = [](const Output& output) {
    const auto is_float = [](const Field& field) { return !field.number.is_integer(); };
    return (output.numbers || output.arrays.front()->description().count < 64) &&
           std::any_of(output.fields.begin(), output.fields.end(), is_float);
  };
  return job.bytes() < 2e8 && std::any_of(job.outputs.begin(), job.outputs.end(), has_few_floats)
             ? 6
             : 2;
}

std::optional<Answer> first_answer(Workspace& workspace) {
  for (const Source& source : workspace.job().sources) {
    try {
      return workspace.answer_of(source, workspace.declared());
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): its own case will say why.
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<OtherJob> make_other_jobs(const MakeJob& make, uint64_t seed) {
  constexpr double kSecondsForFurtherSets = 2;
  std::vector<OtherJob> others;
  const Stopwatch making;
  for (size_t wanted = 1; others.size() < wanted;) {
    if (others.size() >= 2 && making.seconds() > kSecondsForFurtherSets) break;
    std::shared_ptr<Job> job;
    try {
      job = make(SplitMix::at(seed, others.size()) >> 32U);
    } catch (const std::exception&) {
      // If the set-up fails for every seed, the job itself will say so.
      break;
    }
    Workspace workspace(job);
    const Starts& starts = workspace.declared();
    if (others.size() == 1 && std::equal(starts.begin(), starts.end(), others[0].starts.begin(),
                                         others[0].starts.end(), hold_the_same)) {
      break;
    }
    const bool has_tests = std::any_of(job->outputs.begin(), job->outputs.end(),
                                       [](const Output& output) { return bool(output.test); });
    others.push_back({starts, first_answer(workspace), has_tests ? job : nullptr});
    wanted = sets_worth_making(*job);
  }
  return others;
}

std::optional<Starts> with_inputs_of(const OtherJob& other, const Workspace& workspace) {
  Starts starts = workspace.declared();
  if (other.starts.size() != starts.size()) return std::nullopt;
  for (size_t index = 0; index < starts.size(); ++index) {
    const Array& array = workspace.job().arrays[index];
    const auto& theirs = other.starts[index];
    if (starts[index] && (!theirs || theirs->values()->size() != array.bytes()))
      return std::nullopt;
    if (array.may_vary() && !hold_the_same(starts[index], theirs)) starts[index] = theirs;
  }
  if (starts == workspace.declared()) return std::nullopt;
  return starts;
}

std::optional<Starts> with_fixed_inputs_halved(const Workspace& workspace,
                                               const std::vector<Starts>& others) {
  Starts starts = workspace.declared();
  for (size_t index = 0; index < starts.size(); ++index) {
    const Array& array = workspace.job().arrays[index];
    const auto varies = [&](const Starts& other) { return other[index] != starts[index]; };
    if (!array.may_vary() || std::any_of(others.begin(), others.end(), varies)) continue;
    auto halved = std::make_shared<std::vector<char>>(*starts[index]->values());
    const Array::Description& described = array.description();
    for (const Field& field : described.fields) {
      if (field.number.is_integer()) continue;
      parallel_for(described.count, 1U << 18U, [&](size_t element) {
        char* const place = &(*halved)[element * described.element_bytes + field.offset];
        const double value = field.number.read(place);
        // Anything else may be an integer that was cast.
        if (std::isfinite(value) && std::abs(value) > 1e-30) field.number.write(place, value / 2);
      });
    }
    if (*halved != *starts[index]->values()) starts[index] = std::make_shared<Contents>(halved);
  }
  if (starts == workspace.declared()) return std::nullopt;
  return starts;
}

std::optional<Starts> with_fixed_integers_altered(const Workspace& workspace) {
  // An output that is sized to fit can overflow by this many, which its margins take. A shorter
  // array is likely to hold sizes.
  constexpr size_t kMostChanges = 32;
  if (!Experiment::can_be_survived() || Experiment::has_ended_a_process(kAlteredIntegers))
    return std::nullopt;
  Starts starts = workspace.declared();
  for (const Array& array : workspace.job().arrays) {
    const size_t count = array.description().count;
    const size_t bytes = array.description().element_bytes;
    if (!array.may_vary() || !array.is_read_only() || count < kMostChanges) continue;
    const std::vector<char>& values = *starts[array.place()]->values();
    auto altered = std::make_shared<std::vector<char>>(values);
    for (size_t part = 0; part < kMostChanges; ++part) {
      // The last element stays, since that of a list of offsets is the total.
      const size_t end = std::min((part + 1) * count / kMostChanges, count - 1);
      for (size_t index = std::max<size_t>(part * count / kMostChanges, 1); index < end; ++index) {
        const char* const before = &values[(index - 1) * bytes];
        if (std::equal(before, before + bytes, before + bytes)) continue;
        std::copy_n(before, bytes, &(*altered)[index * bytes]);
        break;
      }
    }
    if (*altered != values) starts[array.place()] = std::make_shared<Contents>(altered, true);
  }
  if (starts == workspace.declared()) return std::nullopt;
  return starts;
}

}  // namespace stratbench::bench::checking
