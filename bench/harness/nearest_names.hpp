// Suggests what a mistyped name may have meant.
#pragma once

#include <string>
#include <vector>

namespace stratbench::bench {

/// Up to three of `names`, with commas between them and the nearest first.
std::string nearest_names(const std::string& typed, std::vector<std::string> names);

}  // namespace stratbench::bench
