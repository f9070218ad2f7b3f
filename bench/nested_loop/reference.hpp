// The Gauss-Legendre rule in long double, sharing no code with the strategies.
#pragma once

#include <utility>
#include <vector>

namespace stratbench::nested_loop {

/// Nodes, from the highest down, each with its weight.
std::vector<std::pair<double, double>> reference_rule(int n);

}  // namespace stratbench::nested_loop
