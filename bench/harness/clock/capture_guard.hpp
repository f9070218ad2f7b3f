// Catches a launch on the default stream while a graph is being captured.
//
// Such a launch is no error if the capturing stream is non-blocking. It runs at once, and is
// missing from the graph. If it only fills scratch memory, every replay is then right, and too
// quick.
#pragma once

#include <functional>

namespace stratbench::bench {

/// Runs `step`, and returns whether one of its captures used the default stream.
bool captures_use_default_stream(const std::function<void()>& step);

/// Runs `step`, and throws if one of its captures used the default stream.
void with_guarded_captures(const std::function<void()>& step);

}  // namespace stratbench::bench
