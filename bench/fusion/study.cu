// fusion, on batched weighted least squares.
#include <stratbench/bench/fusion/planted_fits.cuh>

using namespace stratbench;
using namespace stratbench::bench;

int main(int argc, char** argv) {
  Study study;
  study.name = "fusion";
  study.placing = Placing::inside_the_kernel(1);
  study.question = "One big kernel or several small ones, and should the products go to cuBLAS?";
  study.baseline = "kernel_per_stage";
  study.unit = "series";
  study.axes = {Axis::count("basis", "Functions fitted to each series", 8, 4, 24)
                    .only({"4", "8", "12", "16", "24"})
                    .in("functions"),
                Axis::count("series", "Independent fits, of 128 samples each", 0x1p18, 1, 0x1p22),
                Axis::precision(), Axis::seed()};
  study.tuning = "cap=64,128,192";
  study.quick = {"basis=4,8,16 series=2^14"};
  study.standard = {"basis=4,8,12,16,24 series=256,2^18", "series=16,8192",
                    "basis=8,16 precision=float"};
  study.full = {"basis=4,8,12,16,24 series=16,256,2048,2^14,2^16,2^18",
                "basis=4,8,12,16,24 precision=float"};
  study.figures = {Figure::counters("basis", {"registers", "local_bytes", "occupancy"}),
                   Figure::time("series"), Figure::winners("series", "basis")};
  study.host_bytes = [](const Point& point) { return 2500 * point.number("series"); };
  fusion::add_bases<double, 4, 8, 12, 16, 24>(study, "double");
  fusion::add_bases<float, 8, 16>(study, "float");
  add_rare_types(study);
  return run_study(study, argc, argv);
}
