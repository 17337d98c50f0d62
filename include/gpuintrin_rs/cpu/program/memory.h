// The part of api.h with allocations, copies and symbols. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// As with unified addressing, the pointers decide a copy's direction.
enum __RT(MemcpyKind) {
  __RT(MemcpyHostToHost), __RT(MemcpyHostToDevice), __RT(MemcpyDeviceToHost), __RT(MemcpyDeviceToDevice),
  __RT(MemcpyDefault)
};
enum __RT(MemoryType) {
  __RT(MemoryTypeUnregistered), __RT(MemoryTypeHost), __RT(MemoryTypeDevice), __RT(MemoryTypeManaged)
};
enum __RT(MemoryAdvise) {
  __RT(MemAdviseSetReadMostly) = 1, __RT(MemAdviseUnsetReadMostly), __RT(MemAdviseSetPreferredLocation),
  __RT(MemAdviseUnsetPreferredLocation), __RT(MemAdviseSetAccessedBy), __RT(MemAdviseUnsetAccessedBy)
};
enum { __RT(MemAttachGlobal) = 1, __RT(MemAttachHost), __RT(MemAttachSingle) = 4 };
enum { __RT(HostRegisterDefault), __RT(HostRegisterPortable), __RT(HostRegisterMapped) };
struct __RT(PointerAttributes) {
  enum __RT(MemoryType) type;
  int device;
  void *devicePointer, *hostPointer;
};

// In C++ these take a pointer to any type of pointer.
#ifdef __cplusplus
#define __RT_ALLOCATION(__name, __parameters, ...)                                                 \
  __RT_DEFINE(__name, (void **__start, __RT_LIST __parameters), __VA_ARGS__)                       \
  template <class _Tp> __RT_DEFINE(__name, (_Tp **__start, __RT_LIST __parameters), __VA_ARGS__)
#else
#define __RT_ALLOCATION(__name, __parameters, ...) __RT_DEFINE(__name, (void **__start, __RT_LIST __parameters), __VA_ARGS__)
#endif
#define __RT_LIST(...) __VA_ARGS__
#define __RT_ALLOCATE(__size, __kind) __gpu_rs_runtime_allocate((void **)__start, __size, __GPU_RS_##__kind)
__RT_ALLOCATION(Malloc, (size_t __size), __RT_ALLOCATE(__size, DEVICE))
__RT_ALLOCATION(MallocAsync, (size_t __size, __RT(Stream_t) __stream), __RT_ALLOCATE(__size, DEVICE))
__RT_ALLOCATION(MallocPitch, (size_t *__pitch, size_t __width, size_t __height),
                *__pitch = (__width + 511) / 512 * 512, __RT_ALLOCATE(*__pitch * __height, DEVICE))
__RT_ALLOCATION(MallocManaged, (size_t __size, unsigned __flags __GPU_RS_OR(1)), __RT_ALLOCATE(__size, MANAGED))
__RT_ALLOCATION(HostAlloc, (size_t __size, unsigned __flags __GPU_RS_OR(0)), __RT_ALLOCATE(__size, PINNED))
__RT_ALLOCATION(MallocHost, (size_t __size), __RT_ALLOCATE(__size, PINNED))
__RT_ALLOCATION(HostGetDevicePointer, (void *__host, unsigned __flags), *(void **)__start = __host,
                __gpu_rs_runtime_kind(__host) ? 0 : __RT(ErrorInvalidValue))
__RT_DEFINE(Free, (void *__start), __gpu_rs_runtime_free(__start))
__RT_DEFINE(FreeAsync, (void *__start, __RT(Stream_t) __stream), __gpu_rs_runtime_free(__start))
__RT_DEFINE(FreeHost, (void *__start), __gpu_rs_runtime_free(__start))
__RT_DEFINE(HostRegister, (void *__start, size_t __size, unsigned __flags), __gpu_rs_runtime_pin(__start, __size))
__RT_DEFINE(HostUnregister, (void *__start), __gpu_rs_runtime_unpin(__start))
__RT_DEFINE(MemGetInfo, (size_t *__free, size_t *__total), *__free = __gpu_rs_runtime_bytes_free(),
            *__total = __gpu_rs_runtime_capacity(), 0)
__RT_DEFINE(PointerGetAttributes, (struct __RT(PointerAttributes) *__result, const void *__at),
            __result->type = (enum __RT(MemoryType))__gpu_rs_runtime_kind(__at), __result->device = 0,
            __result->devicePointer = __result->type ? (void *)__at : 0,
            __result->hostPointer = __result->type == __RT(MemoryTypeDevice) ? 0 : (void *)__at, 0)
__RT_DEFINE(MemPrefetchAsync, (const void *__at, size_t __size, int __device, __RT_STREAM), 0)
__RT_DEFINE(MemAdvise, (const void *__at, size_t __size, enum __RT(MemoryAdvise) __advice, int __device), 0)
__RT_DEFINE(StreamAttachMemAsync,
            (__RT(Stream_t) __stream, void *__at, size_t __size __GPU_RS_OR(0), unsigned __flags __GPU_RS_OR(4)), 0)

// Defines a function, and its twin that takes a stream.
#define __RT_TWINS(__name, __parameters, ...)                                                      \
  __RT_DEFINE(__name, __parameters, __VA_ARGS__)                                                   \
  __RT_DEFINE(__name##Async, (__RT_LIST __parameters, __RT_STREAM), __VA_ARGS__)
__RT_TWINS(Memcpy, (void *__to, const void *__from, size_t __size, __RT_KIND),
           __gpu_rs_runtime_copy(__to, __size, __from, __size, __size, 1))
__RT_TWINS(Memcpy2D,
           (void *__to, size_t __pitch, const void *__from, size_t __from_pitch, size_t __width, size_t __height, __RT_KIND),
           __gpu_rs_runtime_copy(__to, __pitch, __from, __from_pitch, __width, __height))
__RT_TWINS(Memset, (void *__to, int __byte, size_t __size), __gpu_rs_runtime_fill(__to, __size, __byte, __size, 1))
__RT_TWINS(Memset2D, (void *__to, size_t __pitch, int __byte, size_t __width, size_t __height),
           __gpu_rs_runtime_fill(__to, __pitch, __byte, __width, __height))

// The vendors take a symbol by reference, and also its address as a `const void *`. So do these.
#ifdef __cplusplus
struct __RT(Symbol_st) {
  const void *__address;
  template <class _Tp> __RT(Symbol_st)(_Tp &__symbol) : __address((const void *)__builtin_addressof(__symbol)) {}
  __RT(Symbol_st)(const void *&&__symbol) : __address(__symbol) {}
};
#define __RT_SYMBOL __RT(Symbol_st) __symbol
#define __RT_RANGE size_t __size, size_t __offset = 0, __RT_KIND = __RT(MemcpyDefault)
__RT_DEFINE(GetSymbolAddress, (void **__start, __RT_SYMBOL), __gpu_rs_runtime_symbol(__start, 0, __symbol.__address))
__RT_DEFINE(GetSymbolSize, (size_t *__size, __RT_SYMBOL), __gpu_rs_runtime_symbol(0, __size, __symbol.__address))
__RT_TWINS(MemcpyToSymbol, (__RT_SYMBOL, const void *__from, __RT_RANGE),
           __gpu_rs_runtime_copy_symbol(__symbol.__address, __offset, (void *)__from, __size, 1))
__RT_TWINS(MemcpyFromSymbol, (void *__to, __RT_SYMBOL, __RT_RANGE),
           __gpu_rs_runtime_copy_symbol(__symbol.__address, __offset, __to, __size, 0))
#endif
