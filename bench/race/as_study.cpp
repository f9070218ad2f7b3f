// Turns a Race into a Study.
#include <stratbench/bench/harness/command/input.hpp>
#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/race/variant_calls.hpp>
#include <stratbench/bench/race/variants_at_point.hpp>
#include <stratbench/race.cuh>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <regex>
#include <set>

namespace stratbench {
namespace {

using namespace bench;

/// An Info holds only pointers to its texts.
const char* lasting(const std::string& words) {
  static std::set<std::string> all;
  return all.insert(words).first->c_str();
}

/// Names become parts of row names, file names and arguments.
std::string checked_name(const std::string& name, const char* of_what) {
  if (name.size() <= 64 && std::regex_match(name, std::regex("[A-Za-z0-9_][A-Za-z0-9_.+-]*"))) {
    return name;
  }
  throw BadInput(text("'", name.substr(0, 100), "' cannot name ", of_what,
                      ": use up to 64 letters, digits and underscores"));
}

std::string assignment(const std::string& name, const std::vector<std::string>& values) {
  return text(name, "=", joined(values, ","), " ");
}

/// The middle value is the default, with which the report opens.
Axis numeric_axis(const std::string& name, const std::vector<double>& ascending, bool is_counted) {
  // Sizes are often typed as 1e6, so only small numbers such as 0.0 and 1.0 are taken for reals.
  constexpr double kLeastSize = 1000;
  const auto is_whole = [](double value) { return value == std::floor(value); };
  const double preset = ascending[ascending.size() / 2];
  const double most = std::max(ascending.back(), 0x1p48);
  if ((is_counted || ascending.back() >= kLeastSize) &&
      std::all_of(ascending.begin(), ascending.end(), is_whole)) {
    return Axis::count(name, "An axis of yours", preset, std::min(ascending.front(), 1.0), most);
  }
  return Axis::real(name, "An axis of yours", preset, 0, most);
}

Info info_of(const Variant& variant, bool as_graph) {
  Info info{lasting(checked_name(variant.name, "a variant") + (as_graph ? kGraphSuffix : "")),
            lasting(as_graph ? variant.name + ", captured once as a graph" : variant.description),
            variant.needs};
  info.is_rival = variant.is_rival;
  const auto& [knob, values] = variant.settings;
  if (knob.empty() && values.empty()) return info;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  if (values.empty() || *least < 0 || *most > 1'000'000'000) {
    throw BadInput(text("the knob of ", variant.name, " needs settings, from 0 to 10^9"));
  }
  info.knob = {lasting(checked_name(knob, "a knob")), values[values.size() / 2], *least, *most};
  return info;
}

/// All graphs come after all plain variants, since a tie goes to the simpler.
void add_variants(const Declarations& declared, Study& study) {
  const std::deque<Variant>& variants = declared.variants;
  if (variants.empty()) throw BadInput("the race has no variant; declare some with at.variant");
  Study::UsersCode& code = study.users_code.emplace();
  code.how_to_limit_sizes =
      text("If the code is meant only for some, ", declared.how_to_limit_sizes,
           ", or give the variant .skip_if(condition, reason)");
  std::map<std::string, std::vector<std::string>> tuning;
  for (const bool as_graph : {false, true}) {
    for (const Variant& variant : variants) {
      if (as_graph && !variant.also_as_graph) continue;
      const Info& info = study.strategies.emplace_back(info_of(variant, as_graph));
      if (as_graph) code.graphs[info.name] = variant.name;
      if (!variant.file.empty()) code.files[info.name] = variant.file;
      if (!code.strategies.insert(info.name).second) {
        throw BadInput(text("two variants are named ", info.name,
                            as_graph ? "; rename yours, or add .no_graph() to the other" : ""));
      }
      for (const int value : variant.settings.values) {
        tuning[variant.settings.knob].push_back(std::to_string(value));
      }
    }
  }
  for (const auto& [knob, values] : tuning) {
    for (const Axis& axis : study.axes) {
      if (axis.name == knob) throw BadInput(text(knob, " names both an axis and a knob"));
    }
    study.tuning += assignment(knob, values);
  }
  study.baseline = variants.front().name;
}

/// That of the set-up that was called last, whose code is the one that runs.
uint64_t current_seed = 0;

std::shared_ptr<RaceJob> declare(const std::function<void(Setup&)>& set_up, const Point& point,
                                 uint64_t seed, bool has_gpu) {
  auto job = std::make_shared<RaceJob>();
  job->point = point;
  job->seed = current_seed = seed;
  job->has_gpu = has_gpu;
  // At the default seed, these two start as they do in any program.
  std::srand(static_cast<unsigned>(seed + 1));
  srand48(static_cast<long>(seed + 0x1234ABCD));
  Setup setup(*job);
  set_up(setup);
  if (has_gpu) {
    throw_on_error(cudaGetLastError(), "a CUDA call of the setup");
    STRATBENCH_CHECK(cudaDeviceSynchronize());
  }
  return job;
}

/// A race that has an axis or a knob of that name keeps its own.
bool add_seed_axis(Study& study) {
  const auto has_that_knob = [](const Info& info) {
    return info.knob.name != nullptr && std::string(info.knob.name) == "seed";
  };
  const size_t axes = study.axes.size();
  if (std::none_of(study.strategies.begin(), study.strategies.end(), has_that_knob))
    study.add_missing(Axis::seed());
  return study.axes.size() > axes;
}

void refuse_unknown_variants(const Declarations& declared, const std::set<std::string>& known) {
  for (const Variant& variant : declared.variants) {
    if (known.count(variant.name) != 0) continue;
    throw BadInput(text("the variant ", variant.name, " is not declared at the smallest point; ",
                        "declare it at every point, and add .skip_if(condition, reason)"));
  }
}

}  // namespace

Race& Race::axis(const std::string& name, std::initializer_list<double> values, Values allowed) {
  axes_.push_back({name, values, {}, allowed});
  return *this;
}

Race& Race::axis(const std::string& name, std::initializer_list<const char*> choices) {
  return axis(name, std::vector<std::string>(choices.begin(), choices.end()));
}

Race& Race::axis(const std::string& name, const std::vector<std::string>& choices) {
  axes_.push_back({name, {}, choices, Values::only_these});
  return *this;
}

Race& Race::takes_input() {
  takes_input_ = true;
  return *this;
}

Race& Race::allow_unchecked() {
  allows_unchecked_ = true;
  return *this;
}

int Race::run(int argc, char** argv, const std::function<void(Setup&)>& set_up) const {
  const auto spelt_out = [](DeclaredAxis given) {
    for (const double number : given.numbers) {
      if (number >= 0 && std::isfinite(number)) continue;
      throw BadInput(text("the axis ", given.name, " has ", number, "; values cannot be negative"));
    }
    for (const std::string& choice : given.choices) checked_name(choice, "a choice");
    std::sort(given.numbers.begin(), given.numbers.end());
    for (const double number : given.numbers) given.choices.push_back(plain_digits(number));
    return given;
  };

  const auto add_axis = [](const DeclaredAxis& given, bool is_read_as_count, Study& study) {
    const std::vector<std::string>& values = given.choices;
    const bool is_counted =
        is_read_as_count || given.was_typed_as_integers || given.allowed.multiple > 1;
    const Axis axis = given.numbers.empty() ? Axis::choice(given.name, "An axis of yours", values)
                                            : numeric_axis(given.name, given.numbers, is_counted);
    study.axes.push_back(given.allowed.are_only_these ? axis.only(values) : axis);
    study.axes.back().multiple = static_cast<double>(given.allowed.multiple);
    for (const double number : given.numbers) {
      if (given.allowed.multiple == 1 ||
          (axis.kind == Axis::Kind::count &&
           std::fmod(number, static_cast<double>(given.allowed.multiple)) == 0))
        continue;
      throw BadInput(text("the axis ", given.name, " has ", number, ", which is no multiple of ",
                          given.allowed.multiple));
    }
    study.standard.front() += assignment(checked_name(given.name, "an axis"), values);
    if (!given.numbers.empty()) study.figures.push_back(Figure::time(given.name));
  };

  const auto make_study = [&](bool has_gpu, const std::string& input_path) {
    Study study;
    study.name = checked_name(name_, "a race");
    study.question = question_;
    study.unit = "job";
    Point smallest;
    if (takes_input_) {
      study.read_input = [](const Input& /*input*/) { return ""; };
      if (!input_path.empty())
        study.input = smallest.input = std::make_shared<Input>(read_bytes(input_path));
    } else if (!input_path.empty()) {
      throw BadInput(text(name_, " takes no --input; to read one, declare race.takes_input()"));
    }
    std::vector<DeclaredAxis> axes;
    for (const DeclaredAxis& given : axes_) {
      const std::vector<std::string>& values = axes.emplace_back(spelt_out(given)).choices;
      if (!values.empty() && smallest.values.emplace(given.name, values.front()).second) continue;
      throw BadInput(text("the axis ", given.name, " has no values, or is declared twice"));
    }
    {
      const std::shared_ptr<RaceJob> job = declare(set_up, smallest, 0, has_gpu);
      for (const DeclaredAxis& given : axes)
        add_axis(given, job->counted.count(given.name) != 0, study);
      add_variants(*job, study);
    }
    study.quick = study.standard;
    const bool takes_seed = add_seed_axis(study);

    const auto first_calls = std::make_shared<FirstCalls>();
    const auto make_at = [this, &set_up, has_gpu, known = study.users_code->strategies,
                          first_calls](const Point& point) -> checking::MakeJob {
      return [this, &set_up, has_gpu, known, point, first_calls](uint64_t seed) {
        const std::shared_ptr<RaceJob> job = declare(set_up, point, seed, has_gpu);
        refuse_unknown_variants(*job, known);
        job->allows_unchecked |= allows_unchecked_;
        job->offer_sources(name_, first_calls);
        return job;
      };
    };
    const auto workload_at = [make_at, takes_seed](const Point& point) {
      checking::Checker::Options options{takes_seed ? point.count("seed") : 0};
      if (point.measured) options.make_measured = make_at(*point.measured);
      options.tries_other_inputs = !point.is_timed_again;
      options.is_within_range = point.is_within_range;
      return variants_at_point(std::make_unique<checking::Checker>(make_at(point), options));
    };
    study.workloads.push_back({[](const Point&) { return true; }, workload_at});
    study.host_code_unoptimised = host_code_unoptimised_;
    study.device_code_debuggable = device_code_debuggable_;
    return study;
  };
  return run_study(make_study, argc, argv);
}

std::vector<float> random_floats(size_t count, uint64_t seed, float low, float high) {
  std::vector<float> values = zeroed_vector<float>(count);
  const uint64_t mixed = SplitMix::at(0, seed + (current_seed << 32U));
  parallel_for(count, 1U << 18U, [&](size_t i) {
    values[i] = low + (high - low) * static_cast<float>(SplitMix::at(mixed, i) >> 40U) * 0x1p-24F;
  });
  return values;
}

}  // namespace stratbench
