// Reads the file given with --input, once, so that it may be a pipe.
#pragma once

#include <stratbench/bench/harness/axis.hpp>

#include <string>

namespace stratbench::bench {

/// The text, without a byte-order mark. Throws BadInput.
Input read_input_file(const std::string& path);

}  // namespace stratbench::bench
