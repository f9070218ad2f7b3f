// The limits that a container or a batch scheduler sets through Linux's control groups. Neither the
// affinity mask nor /proc/meminfo shows them.
#pragma once

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

namespace stratbench::cgroup {
namespace detail {

/// The folders of this process's group and of all above it, since each of their limits applies. A
/// container may see only the last few of them.
inline std::vector<std::string> folders(const std::string& root, const std::string& controller) {
  std::vector<std::string> found;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    // Version 2 has one tree and lists no controllers. Version 1 has a tree for each.
    std::string tree = root + "/sys/fs/cgroup/";
    if (!controllers.empty()) {
      if (("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
      tree += controller;
    }
    for (size_t end = path.size(); end != std::string::npos;
         end = end == 0 ? std::string::npos : path.rfind('/', end - 1)) {
      found.push_back(tree + path.substr(0, end) + "/");
    }
  }
  return found;
}

/// The numbers that a file starts with. A missing file has none, and nor does "max".
inline std::vector<double> numbers_in(const std::string& path) {
  std::vector<double> numbers;
  std::ifstream file(path);
  for (double number = 0; file >> number;) numbers.push_back(number);
  return numbers;
}

/// Cached files count as used memory, but the kernel gives that back on demand.
inline double cached_bytes(const std::string& folder, const std::string& prefix) {
  double sum = 0;
  std::ifstream file(folder + "memory.stat");
  std::string key;
  for (double bytes = 0; file >> key >> bytes;) {
    if (key == prefix + "active_file" || key == prefix + "inactive_file") sum += bytes;
  }
  return sum;
}

}  // namespace detail

/// How many cores' worth of time the process may use; infinite if there is no quota. `root` is
/// for tests.
inline double cpu_quota(const std::string& root = "") {
  double least = INFINITY;
  for (const std::string& folder : detail::folders(root, "cpu")) {
    std::vector<double> quota_and_period;
    for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
      for (const double each : detail::numbers_in(folder + name)) quota_and_period.push_back(each);
    }
    if (quota_and_period.size() == 2 && quota_and_period[0] > 0) {
      least = std::min(least, quota_and_period[0] / quota_and_period[1]);
    }
  }
  return least;
}

/// How much more memory the process may take; infinite if there is no limit.
inline double free_bytes(const std::string& root = "") {
  double least = INFINITY;
  for (const std::string& folder : detail::folders(root, "memory")) {
    const auto apply = [&](const char* limit_file, const char* usage_file, const char* prefix) {
      const std::vector<double> limit = detail::numbers_in(folder + limit_file);
      const std::vector<double> usage = detail::numbers_in(folder + usage_file);
      if (limit.empty() || usage.empty()) return;
      least = std::min(least, limit[0] - usage[0] + detail::cached_bytes(folder, prefix));
    };
    apply("memory.max", "memory.current", "");
    apply("memory.limit_in_bytes", "memory.usage_in_bytes", "total_");
  }
  return std::max(least, 0.0);
}

}  // namespace stratbench::cgroup
