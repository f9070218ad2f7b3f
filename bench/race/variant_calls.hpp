// Calls the variants that one set-up has declared, and offers them to the checker as sources.
#pragma once

#include <stratbench/bench/race/setup.hpp>
#include <stratbench/core/stream.hpp>

#include <optional>
#include <set>
#include <string>
#include <utility>

namespace stratbench::bench {

/// The variant's whole job, with its one-off costs paid.
Variant::Enqueue whole_job(const Variant& variant, int setting);
/// Only the user's own part of that.
Variant::Enqueue checked_call(const Variant& variant, int setting);

class RaceJob final : public Declarations {
 public:
  /// Call it once the set-up has returned.
  void offer_sources(const std::string& race);

  /// The first call also loads kernels and libraries, which a capture might not be allowed to do.
  /// Throws if the variant uses the default stream.
  void try_out(const Variant& variant, int setting);

 private:
  [[nodiscard]] cudaStream_t stream() const { return stream_ ? cudaStream_t{*stream_} : nullptr; }
  void restore_on_device();
  void run_as_source(const std::string& race, const Variant& variant);

  std::optional<Stream> stream_;
  std::set<std::pair<const Variant*, int>> tried_;
};

}  // namespace stratbench::bench
