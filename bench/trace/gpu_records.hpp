// CUPTI's records of kernels, copies and fills, turned into rows.
#pragma once

#include <stratbench/bench/trace/recorder.hpp>

#include <cupti.h>

namespace stratbench::trace {

CUptiResult start_gpu_records(Recorder& recorder);
void stop_gpu_records();

}  // namespace stratbench::trace
