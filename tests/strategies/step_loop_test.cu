// The loop ladder as a program ships it. tests/bench/race has its rungs on every kind of loop.
#include <stratbench/step_loop/ladder.cuh>

#include <gtest/gtest.h>

namespace stratbench::step_loop {
namespace {

__global__ void end_at_each_tenth(int* steps, bool* done) { *done = ++*steps % 10 == 0; }

class Ladder : public testing::Test {
 protected:
  DeviceBuffer<int> steps = DeviceBuffer<int>::zeroed(1);
  DeviceBuffer<bool> done{1};
  Step step = [this](cudaStream_t on) {
    end_at_each_tenth<<<1, 1, 0, on>>>(steps.data(), done.data());
  };
  Stream stream;
};

TEST_F(Ladder, ALoopInsideALoopRunsInEveryTrip) {
  const WhileGraph inner(until_set(done.data()), step);
  WhileGraph(times(3), [&](cudaStream_t on) { inner.enqueue(on); }).run(stream);
  EXPECT_EQ(steps.to_vector()[0], 30);
}

TEST_F(Ladder, AQueuedLoopReportsItsLimitOnce) {
  const WhileGraph loop(until_set(done.data(), 6), step);
  loop.enqueue(stream);
  wait(stream);
  EXPECT_THROW(loop.throw_if_limit_was_hit(), TooManySteps);
  loop.run(stream);
  EXPECT_EQ(steps.to_vector()[0], 10);
}

TEST_F(Ladder, ACountOfNoneRunsNoStep) {
  Queued(times(0), step).run(stream);
  GraphOfSteps(times(0), step).run(stream);
  WhileGraph(times(0), step).run(stream);
  EXPECT_EQ(steps.to_vector()[0], 0);
}

TEST_F(Ladder, AGraphWithAWhileNodeIsRefusedAsACloneAndAsAChild) {
  const WhileGraph loop(times(2), step);
  const Graph::Description graph =
      Graph::record(stream, [&](cudaStream_t on) { loop.enqueue(on); });
  const Graph::Description parent = Graph::empty_description();
  cudaGraph_t clone = nullptr;
  cudaGraphNode_t child = nullptr;
  EXPECT_NE(cudaGraphClone(&clone, graph.get()), cudaSuccess);
  EXPECT_NE(cudaGraphAddChildGraphNode(&child, parent.get(), nullptr, 0, graph.get()), cudaSuccess);
  cudaGetLastError();
}

}  // namespace
}  // namespace stratbench::step_loop
