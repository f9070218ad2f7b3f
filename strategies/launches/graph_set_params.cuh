// graph_set_params: the graph is built from nodes, and each node is given its new arguments.
//
// Nothing is captured or compared, so this is the cheapest way to change an executable graph. For a
// shorter chain, the surplus nodes are disabled.
//
// It pays when the arguments change and you hold the nodes, above all if only some of them change.
#pragma once

#include <stratbench/launches/stream.cuh>

#include <vector>

namespace stratbench::launches {

template <int Bytes>
class GraphSetParams {
 public:
  static constexpr Info info =
      as_rival({"graph_set_params", "A graph whose nodes are given new parameters"});

  explicit GraphSetParams(const Job<Bytes>& job) : job_(changing(job)), nodes_(job.most_kernels) {
    cudaGraph_t graph = nullptr;
    STRATBENCH_CHECK(cudaGraphCreate(&graph, 0));
    graph_.reset(graph);
    for (int kernel = 0; kernel < job.most_kernels; ++kernel) {
      const cudaGraphNode_t* const before = kernel == 0 ? nullptr : &nodes_[kernel - 1];
      with_parameters(kernel, [&](const cudaKernelNodeParams* parameters) {
        STRATBENCH_CHECK(cudaGraphAddKernelNode(&nodes_[kernel], graph, before,
                                                before != nullptr ? 1 : 0, parameters));
      });
    }
    cudaGraphExec_t executable = nullptr;
    STRATBENCH_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    executable_.reset(executable);
  }

  const uint32_t* run(cudaStream_t stream) {
    cudaGraphExec_t executable = executable_.get();
    const int kernels = *job_.kernels;
    for (int kernel = std::min(kernels, enabled_); kernel < std::max(kernels, enabled_); ++kernel) {
      STRATBENCH_CHECK(cudaGraphNodeSetEnabled(executable, nodes_[kernel], kernel < kernels));
    }
    enabled_ = kernels;
    for (int kernel = 0; kernel < kernels; ++kernel) {
      with_parameters(kernel, [&](const cudaKernelNodeParams* parameters) {
        STRATBENCH_CHECK(cudaGraphExecKernelNodeSetParams(executable, nodes_[kernel], parameters));
      });
    }
    STRATBENCH_CHECK(cudaGraphLaunch(executable, stream));
    wait(stream);
    return job_.answer();
  }

  void rebind(const Job<Bytes>& job) { job_.rebind(job); }

 private:
  /// The parameters point at locals, which CUDA copies during the call.
  template <class Call>
  void with_parameters(int kernel, Call call) const {
    Step step = job_.arrays.step(kernel);
    void* pointers[] = {&step, const_cast<Arguments<Bytes>*>(&job_.arguments[kernel])};
    cudaKernelNodeParams parameters{};
    parameters.func = reinterpret_cast<void*>(run_step<Bytes>);
    parameters.gridDim = dim3(job_.arrays.blocks);
    parameters.blockDim = dim3(kBlock);
    parameters.kernelParams = pointers;
    call(&parameters);
  }

  Job<Bytes> job_;
  std::vector<cudaGraphNode_t> nodes_;
  int enabled_ = job_.most_kernels;
  Owned<cudaGraph_t, cudaGraphDestroy> graph_;  ///< A node's handle lasts only as long as this.
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace stratbench::launches
