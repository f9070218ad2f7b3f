// ensemble, on the F84 distances of many pairs of DNA sequences.
#include <stratbench/bench/ensemble/pattern.cuh>
#include <stratbench/bench/ensemble/workload.cuh>

using namespace stratbench;
using namespace stratbench::bench;

namespace {

constexpr double kMostSitesInAll = 0x1p30;

std::string axes_of_alignment(const Input& input) {
  const f84::Alignment alignment = f84::parse_fasta(input);
  const size_t pairs = alignment.size() * (alignment.size() - 1) / 2;
  const size_t sites = alignment.front().size();
  if (pairs > ensemble::problems_axis().most || 1.0 * pairs * sites > kMostSitesInAll) {
    throw BadInput(text(input.path, ": ", pairs, " pairs of ", sites,
                        " sites; the limits are 10^7 pairs, and 2^30 sites in all"));
  }
  return text("problems=", pairs, " sites=", sites);
}

void check_limits(const Point& point) {
  f84::given_frequencies(point);
  if (point.number("problems") * point.number("sites") > kMostSitesInAll) {
    throw BadInput("--set problems and sites: the limit is 2^30 sites in all");
  }
}

}  // namespace

int main(int argc, char** argv) {
  Study study = ensemble::pattern_study("ensemble");
  study.placing = Placing::loops_and_launches(4);
  study.axes = {ensemble::problems_axis(),
                Axis::count("sites", "Terms in each problem's sum", 1000, 1, kMostSitesInAll)};
  f84::add_model_axes(study);
  study.quick = {"problems=10,1000"};
  study.standard = {"problems=1,10,100,1000", "sites=16,128,1e4"};
  study.full = {"problems=3,30,300,1e4", "problems=10,100,1e4,1e5 sites=16",
                "problems=10,100 sites=128,1e4,1e5", "problems=1e4 sites=128"};
  study.figures = {Figure::time("problems"), Figure::time("sites"),
                   Figure::winners("problems", "sites")};
  study.read_input = axes_of_alignment;
  study.check_limits = check_limits;
  study.host_bytes = [](const Point& point) {
    return point.number("problems") * (34 * point.number("sites") + 3000);
  };

  race<f84::ManyPairs>(study, ensemble::Strategies<f84::Search<double>>{});
  return run_study(study, argc, argv);
}
