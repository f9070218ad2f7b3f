// Calls the variants that one set-up has declared, and offers them to the checker as sources.
#pragma once

#include <stratbench/bench/race/setup.hpp>
#include <stratbench/core/stream.hpp>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

namespace stratbench::bench {

/// The variant's whole job, with its one-off costs paid.
Variant::Enqueue whole_job(const Variant& variant, int setting);
/// Only the user's own part of that.
Variant::Enqueue checked_call(const Variant& variant, int setting);

inline Side side_of(const Variant& variant) {
  return variant.writes_on_host ? Side::host : Side::device;
}

/// How a first call differed from the second.
struct FirstCall {
  /// For planning, compiling or loading.
  double extra_seconds = 0;
  /// Whether it did a part of the job itself that later calls leave out, as far as can be seen.
  bool does_more = false;

  void add(const FirstCall& other);
};

/// Those of a whole race, by the variant's code and the point's label. The label is empty for the
/// first call of the process, which a program pays at any point.
using FirstCalls = std::map<std::pair<std::string, std::optional<std::string>>, FirstCall>;

class RaceJob final : public Declarations {
 public:
  /// Call it once the set-up has returned.
  void offer_sources(const std::string& race, std::shared_ptr<FirstCalls> first_calls);

  /// The first call also loads kernels and libraries, which a capture might not be allowed to do.
  /// Throws if the variant takes a stream and uses the default one.
  void try_out(const Variant& variant, int setting);
  /// The most that any first call of a variant which was tried out has taken, for this point.
  [[nodiscard]] FirstCall first_call_of(const Variant& variant) const;

 private:
  struct Call {
    double seconds_to_return;
    double seconds;
    double threads;
  };

  [[nodiscard]] cudaStream_t stream() const { return stream_ ? cudaStream_t{*stream_} : nullptr; }
  void restore_for(const Variant& variant);
  Call timed_call(const Variant& variant, int setting, double deadlines);
  void run_as_source(const std::string& race, const Variant& variant);

  std::optional<Stream> stream_;
  std::shared_ptr<FirstCalls> first_calls_;
  std::set<std::pair<const Variant*, int>> tried_;
};

}  // namespace stratbench::bench
