// Captures code that was not written with graphs in mind.
#pragma once

#include <stratbench/bench/race/variant.hpp>
#include <stratbench/core/graph.hpp>

#include <functional>

namespace stratbench::bench {

/// Runs `capture`, or throws Unsupported with the reason why it cannot make its graph.
void capture_or_skip(const std::function<void()>& capture);

/// Throws Unsupported if a graph of `enqueue` would lack any of its work, or with `minds_host_code`
/// any long work of the host. Other inputs show only the work that depends on them.
void skip_unless_capture_is_whole(const Variant::Enqueue& enqueue, bool minds_host_code = true);

/// Throws if `enqueue` returns with work left in the default stream. Its time would miss
/// that work, and its kernels would run in no fixed order.
void refuse_default_stream(const Variant::Enqueue& enqueue, cudaStream_t stream,
                           double enqueue_seconds);

}  // namespace stratbench::bench
