#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/input.hpp>

#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

namespace stratbench::bench {

Input read_input_file(const std::string& path) {
  constexpr size_t kMostBytes = size_t{256} << 20U;
  Input input{path, {}};
  std::ifstream file(path, std::ios::binary);
  std::array<char, 65536> piece{};
  while (file.read(piece.data(), piece.size()).gcount() > 0) {
    const std::string_view read(piece.data(), file.gcount());
    if (read.find('\0') != std::string_view::npos) {
      throw BadInput(path + ": not UTF-8 text (it is compressed, binary or UTF-16)");
    }
    input.contents += read;
    if (input.contents.size() > kMostBytes) throw BadInput(path + ": over the limit of 256 MiB");
  }
  if (!file.eof()) throw BadInput(text(path, ": ", std::generic_category().message(errno)));
  if (input.contents.rfind("\xEF\xBB\xBF", 0) == 0) input.contents.erase(0, 3);
  return input;
}

}  // namespace stratbench::bench
