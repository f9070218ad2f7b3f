// The function that linking.cu calls across files.
namespace stratbench::overheads {

__device__ float multiply_add_elsewhere(float value, float one) { return fmaf(value, one, one); }

}  // namespace stratbench::overheads
