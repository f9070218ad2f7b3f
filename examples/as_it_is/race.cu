// stratbench run race.cu --source main.cu --source blur.cu --input rings.pgm
#include <stratbench/race.cuh>

#include "blur.h"

int main(int argc, char** argv) {
  return stratbench::Race("as_it_is").takes_input().run(argc, argv, [](stratbench::Setup& at) {
    const Image image = read_pgm(at.input_path().c_str());
    const float* in = at.input(image.pixels, "in");
    float* out = at.output<float>(image.pixels.size(), "out");
    float* rows = at.scratch<float>(image.pixels.size());
    at.variant("today", [=] { blur(out, in, image.size); });
    at.variant("two_passes", [=] { blur_in_two_passes(out, rows, in, image.size); });
  });
}
