// The line of Python at which a thread stands.
#pragma once

#include <string>

namespace stratbench::trace {

bool is_python();

/// FILE:LINE of the calling thread's innermost frame outside installed packages, or nothing.
std::string python_line();

}  // namespace stratbench::trace
