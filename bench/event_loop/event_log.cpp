#include <stratbench/bench/event_loop/event_log.hpp>

#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <system_error>

namespace stratbench::gillespie {
namespace {

void require(bool worked) {
  if (!worked)
    throw std::system_error(errno, std::generic_category(), "cannot write the event log");
}

void write_with_to_chars(std::FILE* file, const Event* events, size_t count) {
  constexpr size_t kLongestWait = 320;
  constexpr size_t kLongestIndex = 11;
  constexpr size_t kLongestLine = kLongestWait + kLongestIndex + 2;
  std::array<char, 16384> lines;
  char* end = lines.data();
  for (size_t i = 0; i < count; ++i) {
    end = std::to_chars(end, end + kLongestWait, events[i].wait, std::chars_format::fixed, 6).ptr;
    *end++ = ',';
    end = std::to_chars(end, end + kLongestIndex, events[i].reaction).ptr;
    *end++ = '\n';
    const auto used = static_cast<size_t>(end - lines.data());
    if (i + 1 == count || used + kLongestLine > lines.size()) {
      require(std::fwrite(lines.data(), 1, used, file) == used);
      end = lines.data();
    }
  }
}

}  // namespace

void write_events(std::FILE* file, Formatter formatter, const Event* events, size_t count) {
  if (formatter == Formatter::to_chars) {
    write_with_to_chars(file, events, count);
    return;
  }
  const char* const format = formatter == Formatter::all_digits ? "%.17g,%d\n" : "%f,%d\n";
  for (size_t i = 0; i < count; ++i) {
    require(std::fprintf(file, format, events[i].wait, events[i].reaction) > 0);
  }
}

ScratchLog::ScratchLog() {
  std::string path = std::filesystem::temp_directory_path() / "stratbench-XXXXXX";
  file_.reset(fdopen(mkstemp(path.data()), "w+"));
  require(file_ != nullptr);
  unlink(path.c_str());
}

void ScratchLog::clear() const {
  require(std::fseek(file(), 0, SEEK_SET) == 0 && ftruncate(fileno(file()), 0) == 0);
}

void ScratchLog::flush() const { require(std::fflush(file()) == 0); }

bool ScratchLog::same_bytes_as(const ScratchLog& other) const {
  using Piece = std::array<char, 65536>;
  const auto read = [](const ScratchLog& log, Piece& piece, off_t offset) {
    const ssize_t bytes = pread(fileno(log.file()), piece.data(), piece.size(), offset);
    require(bytes >= 0);
    return std::string_view(piece.data(), bytes);
  };
  Piece mine;
  Piece theirs;
  for (off_t offset = 0;; offset += sizeof(Piece)) {
    const std::string_view piece = read(*this, mine, offset);
    if (piece != read(other, theirs, offset)) return false;
    if (piece.empty()) return true;
  }
}

}  // namespace stratbench::gillespie
