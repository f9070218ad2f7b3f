// Streams, events and graphs. Queued work runs either at once or as late as it can, by the seed, so
// a missing wait gives a wrong answer whichever way it points.
#include <cuda_runtime.h>

#include <deque>
#include <list>
#include <stdexcept>
#include <utility>
#include <vector>

using Operations = std::vector<std::function<void()>>;

struct CUgraph_st {
  std::shared_ptr<Operations> operations = std::make_shared<Operations>();
  std::list<CUgraph_st> bodies;
  cudaGraph_t last_body = nullptr;
};

struct CUgraphExec_st {
  std::shared_ptr<Operations> operations;
};

struct CUstream_st {
  void run_up_to(size_t position) {
    while (finished < position) {
      queued.front()();
      queued.pop_front();
      ++finished;
    }
  }

  [[nodiscard]] size_t end() const { return finished + queued.size(); }

  std::deque<std::function<void()>> queued;
  size_t finished = 0;
  cudaGraph_t capturing = nullptr;
};

struct CUevent_st {
  cudaStream_t stream = nullptr;
  size_t position = 0;
};

namespace {

/// The first is the default stream. None is ever freed, since an event may still name it.
std::list<CUstream_st>& streams() {
  static std::list<CUstream_st> all(1);
  return all;
}

CUstream_st& stream_of(cudaStream_t handle) {
  return handle != nullptr ? *handle : streams().front();
}

std::vector<unsigned>& conditions() {
  static std::vector<unsigned> by_handle;
  return by_handle;
}

void run_all(const Operations& operations) {
  for (const auto& operation : operations) operation();
}

}  // namespace

void emulator::enqueue(cudaStream_t handle, std::function<void()> operation) {
  CUstream_st& stream = stream_of(handle);
  if (stream.capturing != nullptr) {
    stream.capturing->operations->push_back(std::move(operation));
    return;
  }
  stream.queued.push_back(std::move(operation));
  if (order()() % 4 == 0) stream.run_up_to(stream.end());
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = &streams().emplace_back();
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (stream_of(stream).capturing != nullptr) throw std::logic_error("a wait during a capture");
  stream_of(stream).run_up_to(stream_of(stream).end());
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  for (CUstream_st& stream : streams()) stream.run_up_to(stream.end());
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  *event = {stream, stream_of(stream).end()};
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  stream_of(event->stream).run_up_to(event->position);
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  // The stream joins the capture. A graph here runs its nodes in the order of their capture.
  if (cudaGraph_t graph = stream_of(event->stream).capturing) {
    stream->capturing = graph;
    return cudaSuccess;
  }
  emulator::enqueue(stream, [mark = *event]() mutable { cudaEventSynchronize(&mark); });
  return cudaSuccess;
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  *graph = new CUgraph_st;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const void*,
                                          const void*, size_t, cudaStreamCaptureMode) {
  stream->capturing = graph;
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  return cudaGraphCreate(&stream->capturing, 0);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  *status = stream_of(stream).capturing != nullptr ? cudaStreamCaptureStatusActive
                                                   : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, void*,
                                     cudaGraph_t* graph, const cudaGraphNode_t**, void*, size_t*) {
  *graph = stream->capturing;
  return cudaStreamIsCapturing(stream, status);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = stream->capturing;
  for (CUstream_st& joined : streams()) {
    if (joined.capturing == *graph) joined.capturing = nullptr;
  }
  return cudaSuccess;
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned preset, unsigned /*flags*/) {
  *handle = conditions().size();
  conditions().push_back(preset);
  graph->operations->emplace_back([index = *handle, preset] { conditions()[index] = preset; });
  return cudaSuccess;
}

void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  conditions()[handle] = value;
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t*, cudaGraph_t graph, const cudaGraphNode_t*,
                             const void*, size_t, cudaGraphNodeParams* loop) {
  graph->last_body = &graph->bodies.emplace_back();
  loop->conditional.phGraph_out = &graph->last_body;
  graph->operations->emplace_back(
      [body = graph->last_body->operations, handle = loop->conditional.handle] {
        while (conditions()[handle] != 0) run_all(*body);
      });
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned) {
  *executable = new CUgraphExec_st{graph->operations};
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  delete executable;
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  emulator::enqueue(stream, [operations = executable->operations] { run_all(*operations); });
  return cudaSuccess;
}
