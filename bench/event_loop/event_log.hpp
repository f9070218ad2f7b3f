// The lines of an event log. The two formatters that are timed write the same "%f,%d\n" bytes.
#pragma once

#include <stratbench/bench/event_loop/event.hpp>

#include <cstdint>
#include <cstdio>
#include <memory>

namespace stratbench::gillespie {

enum class Formatter : std::uint8_t {
  fprintf,
  to_chars,
  all_digits,  ///< For answers, since six decimals would print a fast model's waits as zero.
};

/// Throws std::system_error if the file cannot take them.
void write_events(std::FILE* file, Formatter formatter, const Event* events, size_t count);

/// A log in the temporary folder, which is gone when closed.
class ScratchLog {
 public:
  ScratchLog();

  [[nodiscard]] std::FILE* file() const { return file_.get(); }
  void clear() const;
  void flush() const;
  [[nodiscard]] bool same_bytes_as(const ScratchLog& other) const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace stratbench::gillespie
