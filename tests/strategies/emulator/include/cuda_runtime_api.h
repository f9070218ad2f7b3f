// The part of CUDA's host interface that the patterns' strategies use, for an emulated sm_90.
#pragma once

#include <emulator.hpp>

#define CUDART_VERSION 13000
#define __CUDA_ARCH__ 900
#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
#define __shared__ thread_local

enum cudaError_t {
  cudaSuccess,
  cudaErrorMemoryAllocation,
  cudaErrorNotReady,
  cudaErrorInvalidConfiguration
};

inline const char* cudaGetErrorString(cudaError_t code) {
  return code == cudaErrorInvalidConfiguration ? "invalid launch configuration" : "out of memory";
}
inline cudaError_t cudaGetLastError() { return cudaSuccess; }

// The device.

enum cudaDeviceAttr {
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrMaxSharedMemoryPerBlockOptin,
  cudaDevAttrCooperativeLaunch,
  cudaDevAttrClusterLaunch,
  cudaDevAttrConcurrentManagedAccess,
  cudaDevAttrHostRegisterSupported,
  cudaDevAttrMemoryPoolsSupported
};

namespace emulator {
template <class T, class Value>
cudaError_t answer(T* place, Value value) {
  *place = static_cast<T>(value);
  return cudaSuccess;
}
}  // namespace emulator

inline cudaError_t cudaGetDevice(int* device) { return emulator::answer(device, 0); }
inline cudaError_t cudaDriverGetVersion(int* version) {
  return emulator::answer(version, CUDART_VERSION);
}
inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  using namespace emulator;
  if (attribute == cudaDevAttrMultiProcessorCount) return answer(value, kMultiprocessors);
  if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin) return answer(value, kSharedBytes);
  return answer(value,
                attribute == cudaDevAttrCooperativeLaunch || attribute == cudaDevAttrClusterLaunch);
}

// Streams and events.

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventDisableTiming = 2;

namespace emulator {
void enqueue(cudaStream_t stream, std::function<void()> operation);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t*, unsigned);
cudaError_t cudaStreamSynchronize(cudaStream_t);
/// A host that polls must see progress, and no kernel runs beside it.
inline cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
inline cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned);
cudaError_t cudaEventDestroy(cudaEvent_t);
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t);
cudaError_t cudaEventSynchronize(cudaEvent_t);
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned);

// Memory. The kinds are all alike, and managed memory is only declared.

enum cudaMemcpyKind { cudaMemcpyDefault, cudaMemcpyDeviceToHost };
inline constexpr unsigned cudaHostAllocMapped = 2;
inline constexpr unsigned cudaHostAllocWriteCombined = 4;
inline constexpr unsigned cudaMemAttachGlobal = 1;

cudaError_t cudaMalloc(void**, size_t);
cudaError_t cudaFree(void*);
cudaError_t cudaMallocManaged(void**, size_t, unsigned);
cudaError_t cudaMemGetInfo(size_t*, size_t*);
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t);
cudaError_t cudaMemsetAsync(void*, int, size_t, cudaStream_t);

inline cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned) {
  return cudaMalloc(data, bytes);
}
inline cudaError_t cudaFreeHost(void* data) { return cudaFree(data); }
inline cudaError_t cudaMemset(void* data, int byte, size_t bytes) {
  return cudaMemsetAsync(data, byte, bytes, nullptr);
}
inline cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  cudaMemcpyAsync(to, from, bytes, kind, nullptr);
  return cudaStreamSynchronize(nullptr);
}

// Graphs: a chain of captured operations, or a WHILE node round one.

using cudaGraph_t = struct CUgraph_st*;
using cudaGraphExec_t = struct CUgraphExec_st*;
using cudaGraphNode_t = struct CUgraphNode_st*;
using cudaGraphConditionalHandle = size_t;
enum cudaStreamCaptureMode { cudaStreamCaptureModeThreadLocal };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive };
enum cudaGraphNodeType { cudaGraphNodeTypeConditional };
enum cudaGraphConditionalNodeType { cudaGraphCondTypeWhile };
inline constexpr unsigned cudaGraphCondAssignDefault = 1;
inline constexpr unsigned cudaStreamSetCaptureDependencies = 1;

struct cudaGraphNodeParams {
  cudaGraphNodeType type;
  struct {
    cudaGraphConditionalHandle handle;
    cudaGraphConditionalNodeType type;
    unsigned size;
    cudaGraph_t* phGraph_out;
  } conditional;
};

cudaError_t cudaGraphCreate(cudaGraph_t*, unsigned);
cudaError_t cudaGraphDestroy(cudaGraph_t);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t, cudaGraph_t, const void*, const void*,
                                          size_t, cudaStreamCaptureMode);
cudaError_t cudaStreamBeginCapture(cudaStream_t, cudaStreamCaptureMode);
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus*);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus*, void*, cudaGraph_t*,
                                     const cudaGraphNode_t**, void*, size_t*);
/// In a chain, every operation already follows the one before it.
inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t, cudaGraphNode_t*, const void*,
                                                       size_t, unsigned) {
  return cudaSuccess;
}
cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t*);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle*, cudaGraph_t, unsigned,
                                             unsigned);
void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned);
cudaError_t cudaGraphAddNode(cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, const void*,
                             size_t, cudaGraphNodeParams*);
// No strategy calls these two, so they are only declared.
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*,
                                       size_t, cudaGraph_t);
cudaError_t cudaGraphClone(cudaGraph_t*, cudaGraph_t);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t*, cudaGraph_t, unsigned);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t);
cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);
