// The part of api.h with streams and events. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

typedef struct __RT(Stream_st) *__RT(Stream_t);
typedef struct __RT(Event_st) {
  long long __nanoseconds;
} *__RT(Event_t);
typedef void (*__RT(HostFn_t))(void *);
typedef void (*__RT(StreamCallback_t))(__RT(Stream_t), __RT(Error_t), void *);
enum { __RT(EventDefault), __RT(EventBlockingSync), __RT(EventDisableTiming) };
static const __RT(Stream_t) __RT(StreamLegacy) = (__RT(Stream_t))1, __RT(StreamPerThread) = (__RT(Stream_t))2;

// Events carry a capture from one stream to another.
#define __RT_JOIN(__handle, __other) __gpu_rs_runtime_capture(__handle, __gpu_rs_runtime_captured_into(__other))

__RT_DEFINE(StreamCreate, (__RT(Stream_t) *__stream), *__stream = (__RT(Stream_t))malloc(1), 0)
__RT_DEFINE(StreamCreateWithFlags, (__RT(Stream_t) *__stream, unsigned __flags), __RT(StreamCreate)(__stream))
__RT_DEFINE(StreamCreateWithPriority, (__RT(Stream_t) *__stream, unsigned __flags, int __priority),
            __RT(StreamCreate)(__stream))
__RT_DEFINE(DeviceGetStreamPriorityRange, (int *__least, int *__greatest), *__least = 0, *__greatest = -1, 0)
__RT_DEFINE(StreamDestroy, (__RT(Stream_t) __stream),
            (size_t)__stream > 2 ? (free(__stream), 0) : __RT(ErrorInvalidResourceHandle))
__RT_DEFINE(StreamSynchronize, (__RT(Stream_t) __stream), 0)
__RT_DEFINE(StreamQuery, (__RT(Stream_t) __stream), 0)
__RT_DEFINE(StreamWaitEvent, (__RT(Stream_t) __stream, __RT(Event_t) __event, unsigned __flags __GPU_RS_OR(0)),
            __gpu_rs_runtime_captured_into(__event) ? __RT_JOIN(__stream, __event) : (void)0, 0)
__RT_DEFINE(LaunchHostFunc, (__RT(Stream_t) __stream, __RT(HostFn_t) __function, void *__data),
            __gpu_rs_runtime_call(__function, __data, __stream))
__RT_DEFINE(StreamAddCallback, (__RT(Stream_t) __stream, __RT(StreamCallback_t) __function, void *__data, unsigned __flags),
            __function(__stream, __RT(DeviceSynchronize)(), __data), 0)

__RT_DEFINE(EventCreateWithFlags, (__RT(Event_t) *__event, unsigned __flags),
            *__event = (__RT(Event_t))calloc(1, sizeof **__event), 0)
__RT_DEFINE(EventCreate, (__RT(Event_t) *__event), __RT(EventCreateWithFlags)(__event, 0))
__RT_DEFINE(EventDestroy, (__RT(Event_t) __event), free(__event), 0)
__RT_DEFINE(EventRecord, (__RT(Event_t) __event, __RT_STREAM), __RT_JOIN(__event, __stream),
            __event->__nanoseconds = __gpu_rs_runtime_now(), 0)
__RT_DEFINE(EventSynchronize, (__RT(Event_t) __event), 0)
__RT_DEFINE(EventQuery, (__RT(Event_t) __event), 0)
__RT_DEFINE(EventElapsedTime, (float *__milliseconds, __RT(Event_t) __start, __RT(Event_t) __end),
            *__milliseconds = (float)(__end->__nanoseconds - __start->__nanoseconds) / 1e6f,
            __start->__nanoseconds && __end->__nanoseconds ? 0 : __RT(ErrorInvalidResourceHandle))
#ifdef __cplusplus
__RT_DEFINE(EventCreate, (__RT(Event_t) *__event, unsigned __flags), __RT(EventCreate)(__event))
#endif
