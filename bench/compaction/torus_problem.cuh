// Where a ray meets a torus, as a compaction problem: the roots of a quartic, found between its
// turning points by bisection and Newton's method. The closed formulas branch on differences that
// cancel, and so disagree between the CPU and the GPU about the number of roots.
#pragma once

#include <stratbench/bench/compaction/planted_rays.hpp>
#include <stratbench/compaction/problem.cuh>
#include <stratbench/core/quotient.cuh>

#include <cmath>

namespace stratbench::torus {

template <class Real>
struct alignas(2 * sizeof(Real)) Ray {
  Real origin[3];
  Real direction[3];
};

/// The distance along the ray, and at width 4 the point too.
template <class Real, int Width>
struct Hit {
  Real values[Width];
};

/// u^4 + a u^2 + b u + c.
template <class Real>
struct Quartic {
  Real a;
  Real b;
  Real c;

  template <int Derivative>
  __host__ __device__ Real at(Real u) const {
    if constexpr (Derivative == 0) {
      return ((u * u + a) * u + b) * u + c;
    } else if constexpr (Derivative == 1) {
      return (4 * u * u + 2 * a) * u + b;
    } else {
      return 12 * u * u + 2 * a;
    }
  }

  template <int Derivative>
  __host__ __device__ bool crosses(Real low, Real high) const {
    return (at<Derivative>(low) < 0) != (at<Derivative>(high) < 0);
  }

  template <int Derivative>
  __host__ __device__ Real root_between(Real low, Real high) const {
    const bool rises = at<Derivative>(low) < 0;
    Real half = (high - low) / 2;
    for (int halving = 0; halving < 12; ++halving) {
      // A select, not a branch: a CPU would mispredict every other halving.
      low += (at<Derivative>(low + half) < 0) == rises ? half : Real{0};
      if (halving < 11) half /= 2;
    }
    high = low + half;
    Real root = (low + high) / 2;
    for (int step = 0; step < 3; ++step) {
      const Real slope = at<Derivative + 1>(root);
      const Real next = root - quotient(at<Derivative>(root), slope);
      if (slope != 0) root = next < low ? low : next > high ? high : next;
    }
    return root;
  }
};

template <class Real, int Width>
struct Intersections {
  using Record = Hit<Real, Width>;
  static constexpr int kMost = kMostHits;

  const Ray<Real>* rays;
  size_t items;

  size_t size() const { return items; }

  __host__ __device__ void produce(size_t item, compaction::Found<Record, kMost>& found) const {
    const Ray<Real> ray = rays[item];
    const Real* const d = ray.direction;
    // Measured from the point nearest the centre, the quartic has no cubic term, and keeps its
    // digits.
    const Real shift = -(ray.origin[0] * d[0] + ray.origin[1] * d[1] + ray.origin[2] * d[2]);
    Real near[3];
    for (int axis = 0; axis < 3; ++axis) near[axis] = ray.origin[axis] + shift * d[axis];
    const Real flat = near[0] * near[0] + near[1] * near[1];
    const Real reach = flat + near[2] * near[2] + Real{0.75};
    const Quartic<Real> quartic{2 * reach - 4 * (d[0] * d[0] + d[1] * d[1]),
                                -8 * (near[0] * d[0] + near[1] * d[1]), reach * reach - 4 * flat};

    // The quartic is monotonic between its turning points, and these lie between its bends.
    const Real bend = quartic.a < 0 ? std::sqrt(quartic.a * Real{-1.0 / 6}) : 0;
    Real low = -2;
    Real last_bend = -2;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (int piece = 0; piece < 4; ++piece) {
      Real high = 2;
      if (piece < 3) {
        const Real from = last_bend;
        last_bend = piece == 0 ? -bend : piece == 1 ? bend : 2;
        if (!quartic.template crosses<1>(from, last_bend)) continue;
        high = quartic.template root_between<1>(from, last_bend);
      }
      if (quartic.template crosses<0>(low, high)) {
        const Real distance = shift + quartic.template root_between<0>(low, high);
        Record hit{distance};
        for (int i = 1; i < Width; ++i) hit.values[i] = ray.origin[i - 1] + distance * d[i - 1];
        if (distance > 0) found.add(hit);
      }
      low = high;
    }
  }
};

/// No solver: an item reads how many records it has, and makes them up from its index.
template <class Real, int Width>
struct Counted {
  using Record = Hit<Real, Width>;
  static constexpr int kMost = kMostHits;

  const uint8_t* counts;
  size_t items;

  size_t size() const { return items; }

  __host__ __device__ static Record made_up(size_t item, int slot) {
    Record record;
    const auto base = static_cast<Real>(static_cast<unsigned>(item) & 0xFFFFFU);
    for (int i = 0; i < Width; ++i) record.values[i] = base + Real{0.25} * slot + i;
    return record;
  }

  __host__ __device__ void produce(size_t item, compaction::Found<Record, kMost>& found) const {
    const int count = counts[item];
    for (int slot = 0; slot < kMost; ++slot) {
      if (slot == count) break;
      found.add(made_up(item, slot));
    }
  }
};

}  // namespace stratbench::torus
