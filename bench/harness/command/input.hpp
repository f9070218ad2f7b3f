// Reads the file given with --input, once, so that it may be a pipe.
#pragma once

#include <stratbench/bench/harness/axis.hpp>

#include <string>

namespace stratbench::bench {

/// The text, out of any gzip file or tar archive, and without a byte-order mark. Throws BadInput.
Input read_text(const std::string& path);

/// The file as it is, for a user's own code to read. Throws BadInput.
Input read_bytes(const std::string& path);

}  // namespace stratbench::bench
