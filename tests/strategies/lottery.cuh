// An event_loop problem with draws and cells, for the tests on the GPU and on the emulator.
#pragma once

#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/event_loop/problem.cuh>

namespace stratbench::event_loop {

/// Keys come from so few values that they often tie, wholly or in their upper half. Each depends
/// on the cell of a distant player too.
struct Lottery {
  using Sum = Highest;
  using Record = int;
  struct State {
    int winner;
    int step;
  };
  struct Win {
    size_t player;
    int wins;
  };

  size_t players;
  int last_step;

  size_t size() const { return players; }
  State start() const { return {-1, 0}; }
  __host__ __device__ size_t item(size_t player) const { return player; }
  __host__ __device__ size_t cells() const { return players; }
  __host__ __device__ int initial(size_t) const { return 0; }

  __host__ __device__ unsigned draw(uint64_t run, uint64_t step, size_t player) const {
    return static_cast<unsigned>(bench::SplitMix::at(run, step * players + player));
  }
  __host__ __device__ Sum term(size_t player, const State&, unsigned drawn, const int* wins) const {
    const unsigned luck = drawn + 31 * wins[players - 1 - player];
    return {1 + luck % 97 + wins[player] % 3 * 0x1p-40, static_cast<int>(player)};
  }
  __host__ __device__ State update(State state, Sum top) const {
    return {top.index, state.step + 1};
  }
  __host__ __device__ bool done(const State& state) const { return state.step > last_step; }
  __host__ __device__ Record record(const State& state) const { return state.winner; }
  __host__ __device__ Win change(size_t player, const int* wins) const {
    return {player, wins[player] + 1};
  }
  __host__ __device__ void apply(const Win& win, int* wins) const { wins[win.player] = win.wins; }
};

}  // namespace stratbench::event_loop
