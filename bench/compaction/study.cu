// compaction, on the intersections of rays with a torus, and on a filter of integers.
#include <stratbench/bench/compaction/filter_source.cuh>
#include <stratbench/bench/compaction/sources.cuh>

using namespace stratbench;
using namespace stratbench::bench;

int main(int argc, char** argv) {
  Study study = compaction::pattern_study("compaction");
  study.placing = Placing::inside_the_kernel(3);
  study.axes = {
      Axis::count("items", "Rays with 0 to 4 hits each, or values to filter", 0x1p20, 1, 0x1p28),
      Axis::real("density", "Share of the items that have hits", 0.1, 0, 1).in("share of items"),
      Axis::count("width", "Numbers in a record", 1, 1, 4).only({"1", "4"}).in("numbers"),
      compaction::target_axis(),
      Axis::choice("solver",
                   "Work for each item; none is nearly free, and filter keeps some 32-bit integers",
                   {"torus", "none", "filter"}),
      Axis::precision(),
      Axis::choice("order", "Order of the items, by their number of hits", {"shuffled", "sorted"})
          .optional(),
      Axis::choice("hits", "Number of hits of an item that has any", {"mixed", "four"}).optional(),
      Axis::seed(),
      Axis::choice("reader",
                   "A following kernel that reads the records, and how it learns their number",
                   {"none", "count_on_host", "count_on_device"})
          .optional()};
  const std::string untuned = " block=256 chunks=16";
  const std::string bare = "solver=none target=device items=2^24";
  study.quick = {"density=0.01,0.1,1"};
  study.standard = {
      "density=0.1",
      "density=0.001,1" + untuned,
      "items=2^10,2^15,2^24" + untuned,
      "width=4 density=1" + untuned,
      "density=0.1 precision=float" + untuned,
      bare + " density=0,0.0001,0.001,0.01,0.1,0.5,1" + untuned,
      "solver=filter target=device items=2^26 density=0.001,0.1,0.5,1 chunks=16",
      "target=device density=0.001,0.1,1 reader=count_on_host,count_on_device" + untuned};
  study.full = {"items=2^10,2^15,2^20,2^24 density=0.001,0.1,1 target=host,device",
                bare + " density=0,0.0001,0.0003,0.001,0.003,0.01,0.03,0.1,0.5,1 width=1,4",
                "items=2^22 density=0.5,1 width=1,4 precision=double,float",
                "items=2^22 density=1 hits=four",
                "items=2^22 density=0.5 order=sorted",
                "solver=filter items=2^10,2^15,2^20,2^26 density=0.001,0.1,1 target=host,device",
                "target=device items=2^10,2^24 solver=none,filter density=0.001,0.1,1 "
                "reader=count_on_host,count_on_device"};
  study.figures = {Figure::time("density"), Figure::throughput("items"),
                   Figure::winners("items", "density")};
  study.check_limits = [](const Point& point) {
    if (!point.is("reader", "none") && point.is("target", "host")) {
      throw BadInput("a reader is a kernel, so it needs --set target=device");
    }
    if (!point.is("solver", "filter")) return;
    if (point.is("width", "1") && point.is("precision", "double") &&
        point.is("order", "shuffled") && point.is("hits", "mixed")) {
      return;
    }
    throw BadInput(
        "solver=filter keeps 32-bit integers: width, precision, order and hits do not apply");
  };
  study.host_bytes = [](const Point& point) {
    if (point.is("solver", "filter")) return 24 * point.number("items");
    const double record = 8 * point.number("width");
    return point.number("items") *
           (56 + 4 * record + 4 * point.number("density") * 3 * (record + 8));
  };
  using namespace torus;
  add_source<RaySource<double, 1>>(study, "double", "1", "torus");
  add_source<RaySource<double, 4>>(study, "double", "4", "torus");
  add_source<RaySource<float, 1>>(study, "float", "1", "torus");
  add_source<CountedSource<double, 1>>(study, "double", "1", "none");
  add_rare_types(study);
  using compaction::FilterSource;
  race<compaction::ThenRead<FilterSource>>(study, compaction::Strategies<FilterSource::Problem>{},
                                           where("solver", "filter"));
  return run_study(study, argc, argv);
}
