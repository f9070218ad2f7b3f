// `__shared__` is `thread_local` here, and the tests have no other such variables. So the program's
// thread-local storage is the shared memory of the running block, and the others each keep a copy.
#pragma once

#include <cstddef>
#include <vector>

namespace emulator {

class SharedMemory {
 public:
  SharedMemory();

  void swap_in() const;
  void swap_out();

  /// Where this copy has a variable of the running block.
  void* copy_of(void* variable);

  /// Faults if the running block wrote beyond the dynamic shared memory that it was launched with.
  static void check_bounds(size_t dynamic_bytes);

 private:
  std::vector<unsigned char> bytes_;
};

}  // namespace emulator
