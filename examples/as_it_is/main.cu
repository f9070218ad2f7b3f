// nvcc main.cu blur.cu -o blur && ./blur rings.pgm > blurred.pgm
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

#include "blur.h"

Image read_pgm(const char* path) {
  std::ifstream file(path);
  std::string magic;
  Image image{};
  int brightest = 0;
  file >> magic >> image.size.width >> image.size.height >> brightest;
  for (float pixel = 0; file >> pixel;) image.pixels.push_back(pixel);
  if (magic != "P2" || image.pixels.size() != 1UL * image.size.width * image.size.height) {
    std::fprintf(stderr, "%s is no plain PGM file\n", path);
    std::exit(1);
  }
  return image;
}

int main(int argc, char** argv) {
  Image image = read_pgm(argc > 1 ? argv[1] : "rings.pgm");
  const size_t bytes = image.pixels.size() * sizeof(float);
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemcpy(in, image.pixels.data(), bytes, cudaMemcpyHostToDevice);
  blur(out, in, image.size);
  if (cudaMemcpy(image.pixels.data(), out, bytes, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  std::printf("P2\n%d %d\n255\n", image.size.width, image.size.height);
  for (const float pixel : image.pixels) std::printf("%.0f\n", pixel);
  return 0;
}
