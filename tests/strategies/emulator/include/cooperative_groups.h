// The whole grid as a group. A cluster is the whole grid too, as in LaunchKind::one_cluster.
#pragma once

#include <emulator.hpp>

namespace cooperative_groups {

struct grid_group {
  void sync() const { emulator::sync_grid(); }
};

struct cluster_group : grid_group {
  template <class T>
  T* map_shared_rank(T* variable, unsigned block) const {
    return static_cast<T*>(emulator::in_shared_memory_of(block, variable));
  }
};

inline grid_group this_grid() { return {}; }
inline cluster_group this_cluster() { return {}; }

}  // namespace cooperative_groups
