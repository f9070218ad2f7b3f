#include <stratbench/bench/harness/nearest_names.hpp>

#include <algorithm>
#include <cctype>
#include <utility>

namespace stratbench::bench {
namespace {

/// The share of their letters that two names have in common and in the same order.
double likeness(const std::string& typed, const std::string& name) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  std::vector<int> common(name.size() + 1);
  for (const char letter : typed) {
    int diagonal = 0;
    for (size_t i = 1; i <= name.size(); ++i) {
      const int best =
          lower(letter) == lower(name[i - 1]) ? diagonal + 1 : std::max(common[i], common[i - 1]);
      diagonal = std::exchange(common[i], best);
    }
  }
  return 2.0 * common.back() / static_cast<double>(typed.size() + name.size());
}

}  // namespace

std::string nearest_names(const std::string& typed, std::vector<std::string> names) {
  std::sort(names.begin(), names.end(), [&](const std::string& a, const std::string& b) {
    return std::pair(-likeness(typed, a), a) < std::pair(-likeness(typed, b), b);
  });
  names.resize(std::min<size_t>(names.size(), 3));
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  return list;
}

}  // namespace stratbench::bench
