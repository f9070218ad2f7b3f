// solver_loop, on conjugate gradient.
#include <stratbench/bench/solver_loop/workload.cuh>
#include <stratbench/solver_loop/libraries.cuh>
#include <stratbench/solver_loop/libraries_graph.cuh>
#include <stratbench/solver_loop/one_exchange_cluster.cuh>
#include <stratbench/solver_loop/one_exchange_grid.cuh>
#include <stratbench/solver_loop/single_reduction_graph.cuh>
#include <stratbench/solver_loop/single_reduction_grid.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::solver_loop;

int main(int argc, char** argv) {
  Study study = pattern_study("solver_loop");
  study.placing = Placing::loops_and_launches(3);
  study.baseline = "libraries";
  study.axes = {Axis::count("unknowns", "Rows of the matrix", 10000, 1, sparse::kMostRows),
                Axis::count("passes", "Length of the loop; 0 runs until it converges", 0, 0, 1e5)
                    .optional()
                    .additive()};
  study.size_axis = "unknowns";
  study.quick = {"unknowns=100,1e4"};
  study.standard = {"unknowns=100,1024,1e4,99856,1e6",
                    "unknowns=100,1e4,2^15,1e6 passes=4 block=256,512 batch=4 shared_kib=192"};
  study.full = {"unknowns=324,3136,31684,315844", "unknowns=4e6 passes=288",
                "passes=1,10,100,1000"};
  study.figures = {Figure::time("unknowns"), Figure::time("passes")};
  study.read_input = [](const Input& input) {
    return text("unknowns=", sparse::parse_matrix_market(input).rows());
  };
  study.host_bytes = [](const Point& point) { return 250 * point.number("unknowns"); };

  using Problem = ConjugateGradient;
  race<sparse::Workload>(
      study, StrategiesOnCpu<Problem>{} +
                 StrategyList<Libraries, LibrariesGraph, SingleReductionGraph>{} +
                 StrategiesOnGpu<Problem>{} +
                 StrategyList<SingleReductionGrid, OneExchangeGrid, OneExchangeCluster>{});
  return run_study(study, argc, argv);
}
