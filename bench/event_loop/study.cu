// event_loop, on Gillespie's First Reaction Method.
#include <stratbench/bench/event_loop/rows.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::gillespie;

namespace {

std::string axes_of_model(const Input& input) {
  const Network network = parse_network(input);
  const std::vector<Reaction>& reactions = network.reactions;
  const bool narrow = std::all_of(reactions.begin(), reactions.end(), Narrow::fits);
  return text("reactions=", reactions.size(), narrow ? "" : " rows=wide");
}

void check_limits(const Point& point) {
  if (!point.input && point.count("reactions") < 2) {
    throw BadInput("--set reactions: the seeded network needs at least 2");
  }
  if (!point.solving && point.number("events") > 1e9) {
    throw BadInput("--set events: a timed run may have 10^9 at most");
  }
  if (point.count("trajectories") == 0) return;
  if (point.solving) {
    if (point.input) return;
    throw BadInput("--set trajectories samples a model to its t_final: give --input");
  }
  if (!point.is("sink", "memory")) throw BadInput("--set sink: many trajectories write no records");
  if (point.number("trajectories") * point.number("reactions") * timed_events(point) > 1e10) {
    throw BadInput(
        "--set trajectories: every one is checked, so trajectories x reactions x events may be "
        "10^10 at most");
  }
}

}  // namespace

int main(int argc, char** argv) {
  Study study = event_loop::pattern_study("event_loop");
  study.placing = Placing::loops_and_launches(5);
  study.axes = {
      Axis::count("reactions", "Terms in each step", 32, 1, kMostReactions),
      Axis::choice("sink", "Where the records go", {"memory", "csv"}),
      Axis::choice("formatter",
                   "How the csv sink formats; usual means fprintf only in the *_sync strategies",
                   {"usual", "fprintf", "to_chars"})
          .optional(),
      Axis::count("events", "Most events in a run; 0 means 10000, or in solve all of a model's", 0,
                  0, 1e14)
          .optional(),
      Axis::choice("rows", "Room in a table row: 2 molecules and 4 changes, or 6 and 12",
                   {"narrow", "wide"})
          .optional(),
      Axis::count("trajectories", "Runs to race at once, or to sample; 0 is one run and its events",
                  0, 0, 1e7)
          .optional(),
      Axis::choice("print", "What to print of the trajectories", {"moments", "each"}).solve_only(),
      Axis::seed()};
  study.tuning += " lanes=1,2,4,8,16,32";
  study.size_axis = "reactions";
  study.standard = {"reactions=32 batch=100,1000,2500", "reactions=2,256,4096 batch=1000",
                    "sink=csv batch=1000", "sink=csv formatter=fprintf,to_chars batch=1000",
                    "trajectories=1,16,128,1024,16384 batch=1000"};
  study.full = {"reactions=32 batch=10,100,1000,10000", "reactions=2,8,128,256,1024,4096",
                "reactions=2,32,256,4096 sink=csv", "trajectories=4,64,512,4096 batch=1000",
                "reactions=256 trajectories=1,16,128,1024 batch=1000"};
  study.figures = {Figure::time_per_unit("reactions"), Figure::time("trajectories"),
                   Figure::gain("formatter", "fprintf", "to_chars")};
  study.read_input = axes_of_model;
  study.check_limits = check_limits;
  study.host_bytes = [](const Point& point) {
    return point.is("sink", "memory") ? 3 * sizeof(gillespie::Event) * point.number("events") : 0;
  };

  add_rows<Narrow>(study, "narrow");
  add_rare_types(study);
  return run_study(study, argc, argv);
}
