// reduce_loop, on the F84 distance between two DNA sequences.
#include <stratbench/bench/reduce_loop/f84_workload.cuh>
#include <stratbench/bench/reduce_loop/pattern.cuh>

using namespace stratbench;
using namespace stratbench::bench;

int main(int argc, char** argv) {
  Study study = reduce_loop::pattern_study("reduce_loop");
  study.placing = Placing::loops_and_launches(2);
  study.axes = {Axis::count("sites", "Terms in each sum", 10000, 1, 0x1p30), Axis::precision(),
                Axis::count("passes", "Length of the loop; 0 runs until it converges", 0, 0, 1e5)
                    .optional()
                    .additive()};
  f84::add_model_axes(study);
  study.quick = {"sites=100,1e4,1e6"};
  study.standard = {"sites=100,1000,1e4,1e5",
                    "sites=1e6,1e7 block=256,512 batch=12 depth=2,3",
                    "sites=1e4,1e6 precision=float block=256,512 batch=12 depth=3,4",
                    "sites=100,1e4,1e6 passes=2,192 block=256,512 batch=12 depth=3",
                    "sites=1e7 passes=2 block=512 batch=12 depth=2",
                    "sites=1e4,1e6 precision=float passes=2 block=512 batch=12 depth=3",
                    "sites=1000,1e5 neighbour=compute block=256 batch=12 depth=3",
                    "sites=1e4 neighbour=compute priority=normal,high block=256 batch=12 depth=3"};
  study.full = {"sites=30,300,3000,3e4,3e5,3e6", "sites=100,1000,1e4,1e5,1e6,1e7 precision=float",
                "passes=1,3,10,100,1000"};
  study.figures = {Figure::time("sites"), Figure::time("passes")};
  study.read_input = [](const Input& input) {
    return text("sites=", f84::parse_fasta(input).front().size());
  };
  study.check_limits = [](const Point& point) { f84::given_frequencies(point); };
  study.host_bytes = [](const Point& point) { return 34 * point.number("sites"); };

  race<f84::Workload<double>>(study, reduce_loop::Strategies<f84::Search<double>>{},
                              where("precision", "double"));
  race<f84::Workload<float>>(study, reduce_loop::Strategies<f84::Search<float>>{},
                             where("precision", "float"));
  return run_study(study, argc, argv);
}
