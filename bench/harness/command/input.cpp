#include <stratbench/bench/harness/command/input.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <zlib.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <string_view>
#include <system_error>

namespace stratbench::bench {
namespace {

void append(Input& input, std::string_view piece) {
  constexpr size_t kMostBytes = size_t{256} << 20U;
  input.contents += piece;
  if (input.contents.size() > kMostBytes)
    throw BadInput(input.path + ": over the limit of 256 MiB");
}

}  // namespace

Input read_bytes(const std::string& path) {
  Input input{path, {}};
  std::ifstream file(path, std::ios::binary);
  std::array<char, 65536> piece{};
  while (file.read(piece.data(), piece.size()).gcount() > 0)
    append(input, {piece.data(), static_cast<size_t>(file.gcount())});
  if (!file.eof()) throw BadInput(text(path, ": ", std::generic_category().message(errno)));
  return input;
}

Input read_text(const std::string& path) {
  Input input{path, {}};
  // zlib passes a file that is not compressed through unchanged.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw BadInput(text(path, ": ", std::generic_category().message(errno)));
  std::array<char, 65536> piece{};
  for (int bytes = 0; (bytes = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    const std::string_view read(piece.data(), bytes);
    if (read.find('\0') != std::string_view::npos) {
      throw BadInput(path + ": not UTF-8 text (it is UTF-16, binary, an archive such as tar or " +
                     "zip, or compressed other than by gzip)");
    }
    append(input, read);
  }
  int status = Z_OK;
  // The message starts with the path.
  const char* const message = gzerror(file.get(), &status);
  if (status == Z_ERRNO) throw BadInput(message);
  if (status != Z_OK) throw BadInput(text(message, "; the gzip file is damaged or cut short"));
  if (input.contents.rfind("\xEF\xBB\xBF", 0) == 0) input.contents.erase(0, 3);
  return input;
}

}  // namespace stratbench::bench
