// Programs that include this header get the loop and its kernel, which are in batched.cuh.
#pragma once

#include <stratbench/event_loop/batched.cuh>
