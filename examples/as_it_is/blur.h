// A small program that knows nothing of stratbench. race.cu races it with no edit.
#pragma once

#include <vector>

struct Size {
  int width;
  int height;
};

struct Image {
  Size size;
  std::vector<float> pixels;
};

/// A plain PGM file, without comments. It ends the program if the file is bad.
Image read_pgm(const char* path);

/// Each pixel becomes the mean of the 15 by 15 round it. The arrays are on the device.
void blur(float* out, const float* in, Size size);
void blur_in_two_passes(float* out, float* rows, const float* in, Size size);
