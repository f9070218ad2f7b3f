// One of a user's arrays: its memory on the host and on the device, and what runs find in it.
#pragma once

#include <stratbench/bench/check/element.hpp>
#include <stratbench/bench/harness/study.hpp>
#include <stratbench/core/buffer.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace stratbench::bench::checking {

/// The elements of an array or of an answer, which never change once they are made.
using Elements = std::shared_ptr<const std::vector<char>>;

/// Empty, and quick to fill with that many bytes.
std::vector<char> room_for(size_t bytes);

/// Reads host or device memory.
Elements copy_of(const void* from, size_t bytes, Side side);

/// What an array is to hold at the start of a run.
class Contents {
 public:
  explicit Contents(Elements values, bool may_crash_right_code = false)
      : values_(std::move(values)), may_crash_right_code_(may_crash_right_code) {}

  [[nodiscard]] const Elements& values() const { return values_; }
  [[nodiscard]] bool may_crash_right_code() const { return may_crash_right_code_; }
  /// A copy on the device, for speed. Null if there is no room for one.
  [[nodiscard]] const char* on_device() const;

 private:
  Elements values_;
  bool may_crash_right_code_;
  mutable DeviceBuffer<char> on_device_;
};

/// In messages, an array that has no name goes by the line that declares it.
inline std::string name_or_line(const std::string& name, int line) {
  return name.empty() ? "the array of line " + std::to_string(line) : name;
}

struct Span {
  const char* first;
  size_t bytes;
};

class Array {
 public:
  enum class Role : std::uint8_t { input, constant, output, scratch };

  struct Description {
    Role role;
    std::string name;
    size_t count;
    size_t element_bytes;
    Fields fields;
    const void* values = nullptr;  ///< On the host. Read only by the constructor.
    void* users_own = nullptr;     ///< On the device.
    void* users_own_on_host = nullptr;
    /// Whether no run writes it, and the job's `collect` fills it with what the run has returned.
    bool is_collected = false;
  };

  /// `place` is its index among its job's arrays.
  Array(Description description, size_t place);

  /// The memory on that side, which is made when it is first asked for.
  char* on(Side side);
  [[nodiscard]] bool is_on(Side side) const { return first_[index(side)] != nullptr; }
  /// Where `pointer` lies in this array, in bytes, on whichever side.
  [[nodiscard]] std::optional<size_t> offset_of(const void* pointer) const;

  /// Null for scratch that was given no values.
  [[nodiscard]] const std::shared_ptr<const Contents>& start() const { return start_; }
  void start_from(std::shared_ptr<const Contents> start) { start_ = std::move(start); }
  /// Takes as the start whatever the set-up has written here since it declared the array.
  void adopt_contents();

  /// For an output whose starting values have turned out not to matter.
  void forget_values();

  /// These two only queue their work on the device, by default in the default stream.
  void restore(Side side, cudaStream_t stream = cudaStreamLegacy);
  void poison(Side side);
  /// Copies what is on the device to the host.
  void fetch();

  /// The memory just before and after it, which nothing may write. None if it is the user's own.
  [[nodiscard]] std::vector<Span> margins(Side side) const;
  /// Says how a run has damaged the margins, or an input's values, and mends that. Empty if none
  /// has.
  std::string repair(Side side);

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const std::string& name() const { return description_.name; }
  [[nodiscard]] size_t place() const { return place_; }
  [[nodiscard]] size_t bytes() const { return description_.count * description_.element_bytes; }
  [[nodiscard]] bool was_given_values() const { return was_given_values_; }
  [[nodiscard]] bool is_read_only() const { return description_.role <= Role::constant; }
  /// Whether its values differ from one set of inputs to the next.
  [[nodiscard]] bool may_vary() const {
    return was_given_values_ && description_.role != Role::constant;
  }

  void set_fields(Fields fields) { description_.fields = std::move(fields); }

 private:
  static size_t index(Side side) { return static_cast<size_t>(side); }
  /// Compares a large array where it lies. False means that a copy must decide.
  bool is_plainly_as_it_starts(Side side);

  Description description_;
  size_t place_;
  size_t margin_bytes_;
  bool was_given_values_;
  std::shared_ptr<const Contents> start_;
  std::array<char*, 2> first_ = {};
  std::vector<char> host_;
  DeviceBuffer<char> device_;
};

}  // namespace stratbench::bench::checking
