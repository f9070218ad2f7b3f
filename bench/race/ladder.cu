#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/race/capture.hpp>
#include <stratbench/bench/race/ladder.hpp>
#include <stratbench/step_loop/ladder.cuh>

#include <memory>

namespace stratbench::bench {
namespace {

using Enqueue = Variant::Enqueue;

template <class Rung, class... Arguments>
Enqueue run_of(bool is_captured, const Arguments&... arguments) {
  std::shared_ptr<Rung> rung;
  const auto construct = [&] { rung = std::make_shared<Rung>(arguments...); };
  is_captured ? capture_or_skip(construct) : construct();
  return [rung](cudaStream_t stream) {
    try {
      rung->run(stream);
    } catch (const step_loop::TooManySteps& limit) {
      throw WrongAnswer(text(limit.what(), "; to allow more, give the most steps after the step, ",
                             "or as in step_loop::until_set(done, most)"));
    }
  };
}

}  // namespace

std::vector<Variant> ladder(const std::string& name, const step_loop::End& end,
                            const Enqueue& step) {
  std::vector<Variant> rungs;
  const auto add = [&](const char* its_name, const char* description, auto build) -> Variant& {
    Variant& rung = rungs.emplace_back();
    rung.name = name.empty() ? its_name : text(name, "_", its_name);
    rung.code = "the step of " + name;
    rung.description = description;
    rung.file = "stratbench/step_loop/ladder.cuh";
    rung.call = [=](cudaStream_t stream, int) { step(stream); };
    rung.build = build;
    rung.also_as_graph = false;
    return rung;
  };
  const auto takes_batches = [&](Variant& rung) {
    rung.settings = {"steps", {4, 16, 64}};
    if (end.flag == nullptr) return;
    rung.advice = "; steps that run after the loop's end must change nothing";
    if (end.rule == step_loop::End::Rule::until_set)
      rung.advice += ", so start each kernel with `if (*done) return;`";
  };

  if (end.flag == nullptr) {
    add("queued", "step_loop::Queued, which queues every step at once",
        [=](const Enqueue& call, int) { return run_of<step_loop::Queued>(false, end, call); });
  } else {
    add("wait_each", "step_loop::WaitEach, which waits for the flag after each step",
        [=](const Enqueue& call, int) { return run_of<step_loop::WaitEach>(false, end, call); });
    takes_batches(add("check_every",
                      "step_loop::CheckEvery, which queues several steps between looks at the flag",
                      [=](const Enqueue& call, size_t steps) {
                        return run_of<step_loop::CheckEvery>(false, end, call, steps);
                      }));
  }
  takes_batches(add("graph_of_steps",
                    "step_loop::GraphOfSteps, which launches several steps as a graph",
                    [=](const Enqueue& call, size_t steps) {
                      return run_of<step_loop::GraphOfSteps>(true, end, call, steps);
                    }));
  rungs.back().is_captured = true;
  add("while_graph", "step_loop::WhileGraph, in which a graph's WHILE node repeats the step",
      [=](const Enqueue& call, int) { return run_of<step_loop::WhileGraph>(true, end, call); });
  rungs.back().is_captured = true;
  rungs.back().needs = needs::conditional_graphs;
  return rungs;
}

}  // namespace stratbench::bench
