// launches, on kernels that do almost nothing, or spin for a set time.
#include <stratbench/bench/launches/workload.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::launches;

namespace {

void check_limits(const Point& point) {
  if (point.is("changes", "shape") && point.count("kernels") < 2) {
    throw BadInput("changes=shape needs at least 2 kernels");
  }
  // The smallest GPUs hold about 100 of these blocks at once.
  const double waves = std::ceil(point.number("blocks") / 128);
  if (point.number("kernels") * point.number("duration") * waves <= 1e6) return;
  throw BadInput(
      "kernels times duration, for every 128 blocks, is over the limit of 1 s, which keeps the "
      "resident kernel short");
}

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "launches";
  study.placing = Placing::loops_and_launches(1);
  study.question = "I launch many short kernels again and again. Is a graph worth it?";
  study.baseline = "stream";
  study.unit = "kernel";
  study.axes = {
      Axis::count("kernels", "Length of the chain", 256, 1, 1024).additive(),
      Axis::real("duration", "Time for which each block works; 0 is an empty kernel", 0, 0, 1000)
          .in("µs"),
      Axis::count("blocks", "Blocks of 128 threads in each kernel", 32, 1, 65536),
      Axis::count("arguments", "Size of a kernel's arguments, beside its arrays", 8, 8, 4000)
          .only({"8", "256", "4000"})
          .in("bytes")
          .optional(),
      Axis::choice("changes", "What changes between replays", {"nothing", "arguments", "shape"}),
      Axis::seed()};
  study.quick = {"kernels=4,256", "changes=arguments"};
  study.standard = {"kernels=1,2,4,16,64,256,1024",
                    "kernels=4,64,256 duration=2,10 changes=nothing,arguments",
                    "kernels=4,64,256 changes=arguments,shape",
                    "kernels=4,64 duration=100 changes=nothing,arguments",
                    "kernels=4,64 duration=10 changes=shape",
                    "blocks=1,256,4096",
                    "arguments=4000 changes=nothing,arguments",
                    "kernels=4,32 neighbour=compute priority=normal,high"};
  study.full = {"kernels=1,4,16,64,256,1024 duration=0,1,2,5,10,30,100 changes=nothing,arguments",
                "kernels=4,16,64,256,1024 duration=0,2,10 changes=shape",
                "kernels=16,256 blocks=1,8,32,256,1024,4096 duration=0,2",
                "arguments=256,4000 changes=nothing,arguments",
                "kernels=4,32,256 neighbour=compute,copy priority=normal,high"};
  study.figures = {Figure::time("kernels"), Figure::time("duration"), Figure::time("blocks"),
                   Figure::winners("kernels", "duration"),
                   Figure::costs("kernels", {"graph", "graph_dependent"})};
  study.check_limits = check_limits;
  race<Replays<8>>(study, Strategies<8>{}, where("arguments", "8"));
  race<Replays<4000>>(study, Strategies<4000>{}, where("arguments", "4000"));
  add_rare_types(study);
  return run_study(study, argc, argv);
}
