// Numbers as people type them and as row names spell them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stratbench::bench {

/// Reads 10000, 1e4, 0.5, 2^20, 64KiB or 2MB. Throws BadInput.
double parse_number(std::string_view typed);

/// The shortest digits that read back as `number`, with no exponent.
std::string plain_digits(double number);

/// The pieces between separators, without the spaces round each.
std::vector<std::string> split(std::string_view list, char separator);

}  // namespace stratbench::bench
