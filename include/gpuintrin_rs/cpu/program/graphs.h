// The part of api.h with graphs. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

typedef struct __RT(Graph_st) *__RT(Graph_t);
typedef struct __RT(GraphExec_st) *__RT(GraphExec_t);
typedef struct __RT(GraphNode_st) *__RT(GraphNode_t);
enum __RT(StreamCaptureMode) {
  __RT(StreamCaptureModeGlobal), __RT(StreamCaptureModeThreadLocal), __RT(StreamCaptureModeRelaxed)
};
typedef struct __RT(KernelNodeParams) {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
} __RT(KernelNodeParams);
typedef struct __RT(MemsetParams) { void *dst; size_t pitch; unsigned value, elementSize; size_t width, height; } __RT(MemsetParams);
typedef struct __RT(HostNodeParams) { __RT(HostFn_t) fn; void *userData; } __RT(HostNodeParams);

__RT_DEFINE(StreamBeginCapture, (__RT(Stream_t) __stream, enum __RT(StreamCaptureMode) __mode),
            __stream ? (__gpu_rs_runtime_capture(__stream, __gpu_rs_runtime_new_graph(0)), 0) : __RT(ErrorInvalidValue))
__RT_DEFINE(StreamEndCapture, (__RT(Stream_t) __stream, __RT(Graph_t) *__graph),
            *__graph = (__RT(Graph_t))__gpu_rs_runtime_captured_into(__stream), __gpu_rs_runtime_end_capture(*__graph),
            *__graph ? 0 : __RT(ErrorInvalidValue))
__RT_DEFINE(GraphClone, (__RT(Graph_t) *__copy, __RT(Graph_t) __graph),
            *__copy = (__RT(Graph_t))__gpu_rs_runtime_new_graph(__graph), 0)
__RT_DEFINE(GraphCreate, (__RT(Graph_t) *__graph, unsigned __flags), __RT(GraphClone)(__graph, 0))
// CUDA 12 and the older versions take different further arguments.
__GPU_RS_CALL __RT(Error_t) __RT(GraphInstantiate)(__RT(GraphExec_t) *__result, __RT(Graph_t) __graph, ...) {
  *__result = (__RT(GraphExec_t))__gpu_rs_runtime_new_graph(__graph);
  return __RT(DeviceSynchronize)();
}
__RT_DEFINE(GraphLaunch, (__RT(GraphExec_t) __graph, __RT(Stream_t) __stream), __gpu_rs_runtime_run_graph(__graph, __stream))
__RT_DEFINE(GraphGetNodes, (__RT(Graph_t) __graph, __RT(GraphNode_t) *__nodes, size_t *__count),
            *__count = __gpu_rs_runtime_count_nodes(__graph), __nodes ? __RT(ErrorNotSupported) : 0)
__RT_DEFINE(GraphDestroy, (__RT(Graph_t) __graph), __gpu_rs_runtime_free_graph(__graph))
__RT_DEFINE(GraphExecDestroy, (__RT(GraphExec_t) __graph), __gpu_rs_runtime_free_graph(__graph))

// Adds a node by capturing a call. The address of a local variable serves as the stream.
#define __RT_NODE(__name, __parameters, ...)                                                       \
  __GPU_RS_CALL __RT(Error_t) __RT(GraphAdd##__name##Node)(__RT(GraphNode_t) *__node, __RT(Graph_t) __graph, \
      const __RT(GraphNode_t) *__after, size_t __count, const __parameters *__it) {                \
    void *__stream = &__stream;                                                                    \
    __gpu_rs_runtime_capture(__stream, __graph);                                                   \
    const int __code = __VA_ARGS__;                                                                \
    __gpu_rs_runtime_capture(__stream, 0);                                                         \
    *__node = (__RT(GraphNode_t))__gpu_rs_runtime_count_nodes(__graph);                            \
    return (__RT(Error_t))__gpu_rs_runtime_result(__code);                                         \
  }
__RT_NODE(Kernel, __RT(KernelNodeParams),
          __gpu_rs_runtime_launch(__it->func, &__it->gridDim, &__it->blockDim, __it->kernelParams, __it->sharedMemBytes, __stream))
__RT_NODE(Memcpy, __RT(Memcpy3DParms), __RT(_copy_slices)(__it, __stream))
__RT_NODE(Memset, __RT(MemsetParams),
          __gpu_rs_runtime_fill(__it->dst, __it->height > 1 ? __it->pitch : __it->width * __it->elementSize, __it->value,
                                __it->elementSize, __it->width * __it->elementSize, __it->height, __stream))
__RT_NODE(Host, __RT(HostNodeParams), __gpu_rs_runtime_call(__it->fn, __it->userData, __stream))
