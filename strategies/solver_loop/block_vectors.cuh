// One block's part of the vectors of conjugate gradient, scaled as its BlockMatrix is.
//
// x and r stay in registers, since only their own thread needs them. Other rows read p, so it is in
// shared memory. The block keeps its own r and p of each ghost too.
#pragma once

#include <stratbench/solver_loop/block_matrix.cuh>
#include <stratbench/solver_loop/single_reduction.cuh>

namespace stratbench::solver_loop {

template <int Rows>
class BlockVectors {
 public:
  /// With few rows, a thread has registers for their p and their diagonal too.
  static constexpr bool kHoldsAll = Rows <= 3;

  /// `shared` holds p for the rows and the ghosts, and then r for the ghosts.
  __device__ BlockVectors(const ConjugateGradient& system, const BlockRows& block, double* shared,
                          int most_ghosts)
      : system_(system), block_(block), p_(shared), ghost_r_(shared + kPlaces + most_ghosts) {}

  __host__ __device__ static constexpr size_t shared_doubles(size_t most_ghosts) {
    return kPlaces + 2 * most_ghosts;
  }

  [[nodiscard]] __device__ const double* p() const { return p_; }

  [[nodiscard]] __device__ double p_of_row(int k) const {
    return kHoldsAll ? own_p_[kHoldsAll ? k : 0] : p_[place_of_row(k)];
  }

  /// Lends the place of p to each row's scale. A barrier must follow.
  __device__ void write_scales() {
    for (int place = threadIdx.x; place < block_.rows; place += kRowThreads) {
      const double diagonal = system_.diagonal[block_.first + place];
      least_diagonal_ = min(least_diagonal_, diagonal);
      p_[place] = rsqrt(diagonal);
    }
    for (int ghost = threadIdx.x; ghost < block_.ghosts; ghost += kRowThreads) {
      p_[kPlaces + ghost] = rsqrt(system_.diagonal[block_.ghost_rows[ghost]]);
    }
  }

  /// Replaces the scales with the first direction, or with the one that the last launch stored.
  __device__ void load(bool resumes) {
    const auto load_row = [&](int row, double& r, double& p) {
      r = resumes ? system_.z[row] : system_.b[row] * p;
      p = resumes ? system_.direction[row] : r;
    };
#pragma unroll
    for (int k = 0; k < Rows; ++k) {
      const int place = place_of_row(k);
      x_[k] = r_[k] = 0;
      if (place < block_.rows) {
        load_row(block_.first + place, r_[k], p_[place]);
      } else {
        p_[place] = 0;
      }
      if constexpr (kHoldsAll) {
        own_p_[k] = p_[place];
        diagonal_[k] = place < block_.rows ? system_.diagonal[block_.first + place] : 0;
      }
    }
    for (int ghost = threadIdx.x; ghost < block_.ghosts; ghost += kRowThreads) {
      load_row(block_.ghost_rows[ghost], ghost_r_[ghost], p_[kPlaces + ghost]);
    }
  }

  /// The unscaled residual needs the diagonal. If that is in memory, a lower bound stands in
  /// unless the sum is to be `exact`.
  [[nodiscard]] __device__ PassSums sums(const double (&q)[Rows], bool exact) const {
    PassSums sums{};
#pragma unroll
    for (int k = 0; k < Rows; ++k) {
      sums.p_dot_q += p_of_row(k) * q[k];
      sums.q_dot_w += q[k] * q[k];
      sums.q_dot_z += q[k] * r_[k];
      sums.r_dot_z += r_[k] * r_[k];
      if constexpr (kHoldsAll) sums.r_dot_r += diagonal_[k] * r_[k] * r_[k];
    }
    if (kHoldsAll) return sums;
    if (!exact) {
      sums.r_dot_r = least_diagonal_ * sums.r_dot_z;
      return sums;
    }
    const double* const diagonal = system_.diagonal + block_.first + threadIdx.x;
#pragma unroll
    for (int k = 0; k < Rows; ++k) {
      if (place_of_row(k) < block_.rows) sums.r_dot_r += diagonal[k * kRowThreads] * r_[k] * r_[k];
    }
    return sums;
  }

  /// A ghost must keep the very bits of its row, so both take their step in this one function.
  template <class Exchange>
  __device__ void step(const ConjugateGradient::State& by, const double (&q)[Rows],
                       const Exchange& exchange) {
    const auto step_row = [&](double product, double& r, double& p) {
      r = fma(-by.alpha, product, r);
      p = fma(by.beta, p, r);
    };
#pragma unroll
    for (int k = 0; k < Rows; ++k) {
      double p = p_of_row(k);
      x_[k] += by.alpha * p;
      step_row(q[k], r_[k], p);
      p_[place_of_row(k)] = p;
      if constexpr (kHoldsAll) own_p_[k] = p;
    }
#pragma unroll 1
    for (int ghost = threadIdx.x; ghost < block_.ghosts; ghost += kRowThreads) {
      double r = ghost_r_[ghost];
      double p = p_[kPlaces + ghost];
      step_row(exchange.ghost_product(ghost), r, p);
      ghost_r_[ghost] = r;
      p_[kPlaces + ghost] = p;
    }
  }

  __device__ void store(bool resumed, bool goes_on) const {
#pragma unroll
    for (int k = 0; k < Rows; ++k) {
      const int place = place_of_row(k);
      if (place >= block_.rows) continue;
      const int row = block_.first + place;
      const double before = resumed ? system_.solution[row] : 0;
      system_.solution[row] = before + x_[k] * rsqrt(system_.diagonal[row]);
      if (!goes_on) continue;
      system_.z[row] = r_[k];
      system_.direction[row] = p_[place];
    }
  }

 private:
  static constexpr int kPlaces = Rows * kRowThreads;

  const ConjugateGradient& system_;
  const BlockRows& block_;
  double* p_;
  double* ghost_r_;
  double x_[Rows];
  double r_[Rows];
  double own_p_[kHoldsAll ? Rows : 1];
  double diagonal_[kHoldsAll ? Rows : 1];
  double least_diagonal_ = 1e308;
};

}  // namespace stratbench::solver_loop
