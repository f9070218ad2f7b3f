// cuBLAS with scalars on the host: the largest eigenvalue of a matrix, by power iteration.
#include "../forms.cuh"

#include <stratbench/core/cublas.hpp>

constexpr int kSide = 768;
constexpr int kPasses = 4800;

__global__ void invert(const float* norm, float* inverse) { *inverse = 1 / *norm; }

struct Iteration {
  DeviceBuffer<float> matrix = hilbert();
  DeviceBuffer<float> x = DeviceBuffer<float>::copy_of(std::vector<float>(kSide, 1));
  DeviceBuffer<float> y{kSide};
  DeviceBuffer<float> scalars = DeviceBuffer<float>::copy_of({1, 0, 0, 0});
  Stream stream;
  stratbench::CublasHandle cublas;

  static DeviceBuffer<float> hilbert() {
    std::vector<float> entries(kSide * kSide);
    for (int i = 0; i < kSide * kSide; ++i) entries[i] = 1.0F / (i / kSide + i % kSide + 1);
    return DeviceBuffer<float>::copy_of(entries);
  }

  /// The pointers are to the host or to the device, as the handle's mode says.
  template <class Invert>
  void pass(const float* one, const float* zero, float* norm, const float* inverse,
            Invert invert_norm) const {
    cublasSgemv(cublas, CUBLAS_OP_N, kSide, kSide, one, matrix.data(), kSide, x.data(), 1, zero,
                y.data(), 1);
    cublasSnrm2(cublas, kSide, y.data(), 1, norm);
    invert_norm();
    cublasSscal(cublas, kSide, inverse, y.data(), 1);
    cublasScopy(cublas, kSide, y.data(), 1, x.data(), 1);
  }
};

Outcome slow() {
  const Iteration job;
  job.cublas.set_stream(job.stream);
  float at[4] = {1, 0, 0, 0};
  const auto pass = [&] { job.pass(at, at + 1, at + 2, at + 3, [&] { at[3] = 1 / at[2]; }); };
  pass();
  const Stopwatch watch;
  for (int i = 0; i < kPasses; ++i) pass();
  return {at[2], kPasses, watch.microseconds()};
}

template <bool AsGraph>
Outcome check_every() {
  const Iteration job;
  job.cublas.set_stream(job.stream);
  cublasSetPointerMode(job.cublas, CUBLAS_POINTER_MODE_DEVICE);
  float* const at = job.scalars.data();
  const auto batch = [&](cudaStream_t in) {
    for (int i = 0; i < 16; ++i) {
      job.pass(at, at + 1, at + 2, at + 3, [&] { invert<<<1, 1, 0, in>>>(at + 2, at + 3); });
    }
  };
  batch(job.stream);
  const Graph graph(Graph::record(job.stream, batch).get());
  float norm = 0;
  const Stopwatch watch;
  for (int i = 0; i < kPasses; i += 16) {
    AsGraph ? graph.launch(job.stream) : batch(job.stream);
    stratbench::copy_async(&norm, at + 2, 1, job.stream);
  }
  return {norm, kPasses, watch.microseconds()};
}

int main(int argc, char** argv) {
  return run_form(argc, argv,
                  {{"slow", slow},
                   {"check_every", check_every<false>},
                   {"check_every+graph", check_every<true>}});
}
