#include <stratbench/bench/harness/command/input.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string_view>
#include <system_error>
#include <vector>

namespace stratbench::bench {
namespace {

void append(Input& input, std::string_view piece) {
  constexpr size_t kMostBytes = size_t{256} << 20U;
  input.contents += piece;
  if (input.contents.size() > kMostBytes)
    throw BadInput(input.path + ": over the limit of 256 MiB");
}

bool is_tar(std::string_view start) {
  return start.size() > 262 && start.substr(257, 5) == "ustar";
}

/// An archive of the SuiteSparse collection holds NAME/NAME.mtx, and perhaps vectors beside it.
std::string main_file_of_tar(const Input& archive) {
  constexpr size_t kBlock = 512;
  const std::string& all = archive.contents;
  std::vector<std::string_view> files;
  for (size_t at = 0; at + kBlock <= all.size() && all[at] != '\0';) {
    const std::filesystem::path name = all.substr(at, strnlen(&all[at], 100));
    const size_t bytes = std::strtoull(all.substr(at + 124, 12).c_str(), nullptr, 8);
    const bool is_file = all[at + 156] == '0' || all[at + 156] == '\0';
    at += kBlock;
    if (bytes > all.size() - at) throw BadInput(archive.path + ": the tar archive is cut short");
    if (is_file && name.stem() == name.parent_path().filename()) return all.substr(at, bytes);
    if (is_file && name.filename().string().rfind('.', 0) != 0) files.emplace_back(&all[at], bytes);
    at += (bytes + kBlock - 1) / kBlock * kBlock;
  }
  if (files.size() == 1) return std::string(files.front());
  throw BadInput(text(archive.path, ": the tar archive holds ", files.size(),
                      " files, and none is named as its folder; unpack it, and give one"));
}

void require_text(const std::string& path, std::string_view contents) {
  if (contents.find('\0') == std::string_view::npos) return;
  throw BadInput(path + ": not UTF-8 text (it is UTF-16, binary, a zip archive, or compressed " +
                 "other than by gzip)");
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
    append(input, read);
    if (!is_tar(input.contents)) require_text(path, read);
  }
  int status = Z_OK;
  // The message starts with the path.
  const char* const message = gzerror(file.get(), &status);
  if (status == Z_ERRNO) throw BadInput(message);
  if (status != Z_OK) throw BadInput(text(message, "; the gzip file is damaged or cut short"));
  if (is_tar(input.contents)) {
    input.contents = main_file_of_tar(input);
    require_text(path, input.contents);
  }
  if (input.contents.rfind("\xEF\xBB\xBF", 0) == 0) input.contents.erase(0, 3);
  return input;
}

}  // namespace stratbench::bench
