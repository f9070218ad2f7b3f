// Gillespie's First Reaction Method as an event_loop problem.
//
// The reaction with the shortest wait, variate / propensity, fires. That is the one with the
// highest speed, propensity / variate, and the variate's reciprocal needs no state. So a step holds
// no division on the way from one event to the next.
#pragma once

#include <stratbench/bench/event_loop/event.hpp>
#include <stratbench/bench/event_loop/logarithm.cuh>
#include <stratbench/core/quotient.cuh>
#include <stratbench/event_loop/problem.cuh>

#include <cmath>
#include <vector>

namespace stratbench::gillespie {

/// A row holds up to `Order` reactant molecules and `Changes` changed species. Spare places point
/// at one more cell, which always holds 1.
template <int Order, int Changes>
struct FirstReaction {
  using Sum = event_loop::Highest;
  using Record = Event;

  struct State {
    double time_before;  ///< When the wait for the last event began.
    double speed;        ///< One over that wait.
    int reaction;
  };

  struct alignas(16) Row {
    double rate;  ///< Divided by the factorials of the binomials.
    int index;
    uint16_t reactant[Order];
    uint16_t changed[Changes];
    float taken_before[Order];
    float change[Changes];
  };

  struct Firing {
    int changed[Changes];
    double count[Changes];
  };

  const Row* rows;
  const double* initial_counts;
  size_t reactions;
  size_t species;
  double final_time;
  uint64_t first_run = 0;

  static bool fits(const Reaction& reaction) {
    return reaction.order() <= Order && reaction.changes.size() <= Changes;
  }

  static std::vector<Row> tabulate(const Network& network) {
    std::vector<Row> table;
    for (const Reaction& reaction : network.reactions) {
      Row row{reaction.rate, static_cast<int>(table.size()), {}, {}, {}, {}};
      std::fill_n(row.reactant, Order, network.species.size());
      std::fill_n(row.changed, Changes, network.species.size());
      int place = 0;
      for (const auto& [species, molecules] : reaction.reactants) {
        for (int taken = 0; taken < molecules; ++taken, ++place) {
          row.reactant[place] = species;
          row.taken_before[place] = taken;
          row.rate /= taken + 1;
        }
      }
      place = 0;
      for (const auto& [species, change] : reaction.changes) {
        row.changed[place] = species;
        row.change[place++] = change;
      }
      table.push_back(row);
    }
    return table;
  }

  size_t size() const { return reactions; }
  /// As if a wait of 1 had just ended, at time 0.
  State start() const { return {-1, 1, -1}; }

  __host__ __device__ size_t cells() const { return species + 1; }
  __host__ __device__ double initial(size_t cell) const {
    return cell < species ? initial_counts[cell] : 1;
  }
  __host__ __device__ Row item(size_t index) const { return rows[index]; }

  __host__ __device__ double draw(uint64_t run, uint64_t step, size_t index) const {
    return minus_one_over_log(uniform_at(first_run + run, step, index));
  }

  __host__ __device__ Sum term(const Row& row, const State&, double drawn,
                               const double* counts) const {
    // No molecule is taken before the first.
    double speed = row.rate * drawn * counts[row.reactant[0]];
    for (int k = 1; k < Order; ++k) speed *= counts[row.reactant[k]] - row.taken_before[k];
    return {speed, row.index};
  }

  __host__ __device__ State update(State state, Sum first) const {
    return {state.time_before + record(state).wait, first.key, first.index};
  }

  /// Whether the event is past the final time. Also true at extinction, where the speed is 0.
  __host__ __device__ bool done(const State& state) const {
    return !(state.speed * state.time_before <= state.speed * final_time - 1);
  }

  __host__ __device__ Event record(const State& state) const {
    return {quotient(1.0, state.speed), state.reaction};
  }

  __host__ __device__ Firing change(const Row& row, const double* counts) const {
    Firing firing;
    for (int k = 0; k < Changes; ++k) {
      firing.changed[k] = row.changed[k];
      firing.count[k] = counts[row.changed[k]] + row.change[k];
    }
    return firing;
  }

  __host__ __device__ void apply(const Firing& firing, double* counts) const {
    for (int k = 0; k < Changes; ++k) counts[firing.changed[k]] = firing.count[k];
  }

  /// For cpu_single. The logarithms of all steps share a loop, so even a tiny model fills vectors.
  void draw_many(uint64_t run, uint64_t first_step, size_t steps, double* draws) const {
    for (size_t step = 0; step < steps; ++step) {
      double* const row = draws + step * reactions;
      for (size_t i = 0; i < reactions; ++i)
        row[i] = uniform_at(first_run + run, first_step + step, i);
    }
    for (size_t i = 0; i < steps * reactions; ++i) draws[i] = minus_one_over_log(draws[i]);
  }

  // The rest is for the Direct Method.
  __host__ __device__ double rate(const Row& row, const double* counts) const {
    return term(row, {}, 1, counts).key;
  }
  __host__ __device__ double pick(uint64_t run, uint64_t step) const {
    return uniform_at(first_run + run, step, 1);
  }

  template <class Visit>
  void each_read(const Row& row, Visit visit) const {
    for (int k = 0; k < Order && row.reactant[k] != species; ++k) visit(row.reactant[k]);
  }

  template <class Visit>
  void each_changed(const Row& row, Visit visit) const {
    for (int k = 0; k < Changes && row.changed[k] != species; ++k) visit(row.changed[k]);
  }
};

using Narrow = FirstReaction<2, 4>;
using Wide = FirstReaction<kMostOrder, kMostChanges>;

}  // namespace stratbench::gillespie
