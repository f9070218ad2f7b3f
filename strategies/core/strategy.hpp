// The interface that all strategies share. A strategy is a class with
//
//   static constexpr Info info;             who it is
//   Strategy(const Job&[, int setting]);    pays the one-off costs, or throws Unsupported
//   Answer run(cudaStream_t);               does the job once and returns when it is usable
//   void rebind(const Job&);                points it at other arrays of the same sizes
//
// A job is a view of the caller's arrays, so `run` may be called again after their contents change.
// Each study defines its own Job and Answer. A strategy with a knob takes the knob's setting.
// One that does not need the host in its loop also has
//
//   enqueue(cudaStream_t);                  queues the job, and leaves the answer on the device
//
// which neither waits nor allocates, and can be captured in a graph. docs/shipping.md has the rules
// for streams, threads and devices.
#pragma once

#include <stratbench/core/error.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace stratbench {

/// What a strategy needs beyond sm_75 and CUDA 12.4. Combine with |.
namespace needs {
enum : unsigned {
  nothing = 0,
  cooperative_launch = 1U << 0U,
  conditional_graphs = 1U << 1U,
  clusters = 1U << 2U,
  dependent_launch = 1U << 3U,
  async_copy = 1U << 4U,
  fp64_tensor_cores = 1U << 5U,
  batched_copies = 1U << 6U,
  managed_memory = 1U << 7U,
  host_registration = 1U << 8U,
  memory_pools = 1U << 9U,
  dynamic_parallelism = 1U << 10U,
  warp_reduce = 1U << 11U,
  bulk_copy = 1U << 12U,
};
}  // namespace needs

/// The oldest architecture that can meet these needs.
constexpr int least_architecture(unsigned wanted) {
  if (wanted & (needs::clusters | needs::dependent_launch | needs::bulk_copy)) return 90;
  if (wanted & (needs::async_copy | needs::fp64_tensor_cores | needs::warp_reduce)) return 80;
  return 75;
}

/// What a strategy gives up for its speed. Combine with |.
namespace gives_up {
enum : unsigned {
  nothing = 0,
  order = 1U << 0U,         ///< Output comes in no particular order.
  dense_output = 1U << 1U,  ///< Output has gaps.
  own_buffer = 1U << 2U,    ///< Data lives in special memory, not in the caller's ordinary buffer.
  idle_core = 1U << 3U,     ///< A CPU core spins, whatever the device's wait policy.
  exact_sequence = 1U << 4U,  ///< Other random numbers give other events, equally distributed.
};
}  // namespace gives_up

/// The one setting that a strategy can be tuned by.
struct Knob {
  const char* name = nullptr;
  int preset = 0;
  int least = 0;
  int most = 0;
  int multiple = 1;

  [[nodiscard]] constexpr bool accepts(long long setting) const {
    return setting >= least && setting <= most && setting % multiple == 0;
  }

  [[nodiscard]] std::string range() const {
    return std::to_string(least) + " to " + std::to_string(most) +
           (multiple > 1 ? " in steps of " + std::to_string(multiple) : "");
  }

  [[nodiscard]] int checked(int setting) const {
    if (!accepts(setting)) throw Unsupported(std::string(name) + " must be " + range());
    return setting;
  }
};

constexpr Knob block_knob(int preset = 256, int most = 1024) {
  return {"block", preset, 32, most, 32};
}

struct Info {
  const char* name;
  const char* description;
  unsigned needs = needs::nothing;
  unsigned gives_up = gives_up::nothing;
  Knob knob = {};
  bool is_rival = false;
  const char* problem_needs = "";

  [[nodiscard]] constexpr bool on_cpu() const {
    return std::string_view(name).substr(0, 4) == "cpu_";
  }
};

/// Declares a strategy to be what an expert would use instead of a technique of ours, such as a
/// library's call or the CPU. Every verdict gives its gain over the fastest of these.
constexpr Info as_rival(Info info) {
  info.is_rival = true;
  return info;
}

/// Declares what a problem must offer beyond the usual members of its pattern. Advice then also
/// names the best strategy that needs nothing of the kind.
constexpr Info for_problems_with(const char* what, Info info) {
  info.problem_needs = what;
  return info;
}

/// For a strategy that is another one, put to a new use.
constexpr Info renamed(Info info, const char* name, const char* description) {
  info.name = name;
  info.description = description;
  return info;
}

/// For `rebind`, since a strategy's buffers and launches were sized when it was constructed.
inline void require_same_sizes(bool same) {
  if (!same) throw std::invalid_argument("rebind needs the sizes that the strategy was built for");
}

/// Strategies of one study, simplest first: a tie goes to the earlier one.
template <class... Strategies>
struct StrategyList {};

template <class... First, class... Second>
constexpr StrategyList<First..., Second...> operator+(StrategyList<First...> /*first*/,
                                                      StrategyList<Second...> /*second*/) {
  return {};
}

namespace detail {
template <template <class> class Expression, class T, class = void>
struct Detect : std::false_type {};
template <template <class> class Expression, class T>
struct Detect<Expression, T, std::void_t<Expression<T>>> : std::true_type {};

template <class Strategy>
using EnqueueResult = decltype(std::declval<Strategy&>().enqueue(cudaStream_t{}));
}  // namespace detail

/// Whether Expression<T> compiles. Problems opt in to features by having a member.
template <template <class> class Expression, class T>
inline constexpr bool kCompiles = detail::Detect<Expression, T>::value;

/// Whether a strategy can queue its job on a stream, and return without waiting for it.
template <class Strategy>
inline constexpr bool kCanEnqueue = kCompiles<detail::EnqueueResult, Strategy>;

/// A kernel whose __shared__ variables take more than this does not compile.
inline constexpr size_t kMostStaticSharedBytes = 48U << 10U;

namespace detail {
template <class Strategy>
using SharedBytes = decltype(Strategy::kSharedBytes);
}  // namespace detail

/// A strategy whose __shared__ variables grow with the problem's types declares `kSharedBytes`.
template <class Strategy>
constexpr size_t static_shared_bytes() {
  if constexpr (kCompiles<detail::SharedBytes, Strategy>) {
    return Strategy::kSharedBytes;
  } else {
    return 0;
  }
}

/// For a static_assert that fires only in the branch that is taken.
template <class T>
inline constexpr bool kNever = false;

}  // namespace stratbench
