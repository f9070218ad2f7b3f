// The job of nested_loop: the n-point Gauss-Legendre rule, as serial code round a parallel loop.
//
//   once       tabulate the coefficients of the Legendre recurrence
//   n times    find one node and its weight, by Newton's method; each reads the whole table
//   once       add up three integrals over all nodes
//
// A strategy's `run` returns the integrals on the host. The nodes are then ready in the job's
// array. `enqueue` returns where the integrals will be, in mapped memory that kernels can read too.
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/device.cuh>

#include <cmath>

namespace stratbench::nested_loop {

struct alignas(16) Coefficients {
  double a;
  double b;
};

struct alignas(16) Node {
  double x;
  double weight;
};

/// Over -1 to 1: of 1, of 2 / (1 + x^2), and of the highest even power that the rule gets exactly.
struct Integrals {
  double one = 0;
  double pi = 0;
  double power = 0;

  __host__ __device__ Integrals operator+(const Integrals& other) const {
    return {one + other.one, pi + other.pi, power + other.power};
  }
};

struct Job {
  int n;
  Node* nodes;
};

/// Fills entries first, first + stride, ... of the table, which has n - 1. Entry i is for degree i
/// + 2.
__host__ __device__ inline void tabulate(Coefficients* table, int n, int first = 0,
                                         int stride = 1) {
  for (int i = first; i < n - 1; i += stride) {
    const double degree = i + 2;
    table[i] = {(2 * degree - 1) / degree, (degree - 1) / degree};
  }
}

/// Finds nodes `first` to `first + Lanes - 1`. More than one lane is for a CPU's vector units.
template <int Lanes>
__host__ __device__ __forceinline__ void find_nodes(const Coefficients* table, int n, int first,
                                                    Node (&nodes)[Lanes]) {
  double x[Lanes];
  for (int lane = 0; lane < Lanes; ++lane) x[lane] = cos(M_PI * (first + lane + 0.75) / (n + 0.5));
  // There are four Newton steps, and a fifth evaluation for the weight.
  for (int step = 0; step < 5; ++step) {
    double lower[Lanes];
    double value[Lanes];
    for (int lane = 0; lane < Lanes; ++lane) {
      lower[lane] = 1;
      value[lane] = x[lane];
    }
#ifdef __CUDA_ARCH__
#pragma unroll 16
#endif
    for (int i = 0; i < n - 1; ++i) {
      const Coefficients next = table[i];
      for (int lane = 0; lane < Lanes; ++lane) {
        // The terms are grouped so that only one multiply-add waits for the step before.
        const double higher = fma(next.a * x[lane], value[lane], -next.b * lower[lane]);
        lower[lane] = value[lane];
        value[lane] = higher;
      }
    }
    for (int lane = 0; lane < Lanes; ++lane) {
      const double sine_squared = (1 - x[lane]) * (1 + x[lane]);
      const double slope = n * (lower[lane] - x[lane] * value[lane]) / sine_squared;
      if (step == 4) {
        nodes[lane] = {x[lane], 2 / (sine_squared * slope * slope)};
      } else {
        x[lane] -= value[lane] / slope;
      }
    }
  }
}

__device__ __forceinline__ Node find_node(const Coefficients* table, int n, int index) {
  Node node[1];
  find_nodes(table, n, index, node);
  return node[0];
}

__host__ __device__ inline Integrals share_of(const Node& node, int n) {
  return {node.weight, 2 * node.weight / (1 + node.x * node.x),
          node.weight * pow(node.x, 2.0 * n - 2)};
}

__host__ __device__ inline Integrals add_up(const Node* nodes, int n) {
  Integrals sums;
  for (int j = 0; j < n; ++j) sums = sums + share_of(nodes[j], n);
  return sums;
}

}  // namespace stratbench::nested_loop
