// The part of api.h with allocations, copies and symbols. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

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
enum __RT(MemLocationType) { __RT(MemLocationTypeDevice) = 1, __RT(MemLocationTypeHost) };
enum __RT(MemPoolAttr) { __RT(MemPoolAttrReleaseThreshold) = 4 };
enum __RT(MemAccessFlags) { __RT(MemAccessFlagsProtReadWrite) = 3 };
typedef struct __RT(MemLocation) { enum __RT(MemLocationType) type; int id; } __RT(MemLocation);
typedef struct __RT(MemAccessDesc) { __RT(MemLocation) location; enum __RT(MemAccessFlags) flags; } __RT(MemAccessDesc);
typedef struct __RT(MemPool_st) *__RT(MemPool_t);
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
__RT_DEFINE(FreeAsync, (void *__start, __RT(Stream_t) __stream),
            __gpu_rs_runtime_captured_into(__stream) ? 0 : __gpu_rs_runtime_free(__start)) // Each run of a graph needs it.
__RT_DEFINE(FreeHost, (void *__start), __gpu_rs_runtime_free(__start))
__RT_DEFINE(HostRegister, (void *__start, size_t __size, unsigned __flags), __gpu_rs_runtime_pin(__start, __size))
__RT_DEFINE(HostUnregister, (void *__start), __gpu_rs_runtime_unpin(__start))
__RT_DEFINE(MemGetInfo, (size_t *__free, size_t *__total), *__free = __gpu_rs_runtime_bytes_free(),
            *__total = __gpu_rs_runtime_capacity(), 0)
__RT_DEFINE(PointerGetAttributes, (struct __RT(PointerAttributes) *__result, const void *__at),
            __result->type = (enum __RT(MemoryType))__gpu_rs_runtime_kind(__at), __result->device = 0,
            __result->devicePointer = __result->type ? (void *)__at : 0,
            __result->hostPointer = __result->type == __RT(MemoryTypeDevice) ? 0 : (void *)__at, 0)
__RT_DEFINE(DeviceGetDefaultMemPool, (__RT(MemPool_t) *__pool, int __device), *__pool = 0, __RT_CHECK(__device))
__RT_DEFINE(MemPoolSetAttribute, (__RT(MemPool_t) __pool, enum __RT(MemPoolAttr) __which, void *__value), 0)
__RT_DEFINE(MemPoolSetAccess, (__RT(MemPool_t) __pool, const __RT(MemAccessDesc) *__all, size_t __count), 0)
__RT_DEFINE(MemPrefetchAsync, (const void *__at, size_t __size, int __device, __RT_STREAM), 0)
__RT_DEFINE(MemAdvise, (const void *__at, size_t __size, enum __RT(MemoryAdvise) __advice, int __device), 0)
__RT_DEFINE(StreamAttachMemAsync,
            (__RT(Stream_t) __stream, void *__at, size_t __size __GPU_RS_OR(0), unsigned __flags __GPU_RS_OR(4)), 0)

// Defines a function, and its twin that takes a stream.
#define __RT_TWINS(__name, __parameters, __function, ...)                                          \
  __RT_DEFINE(__name, __parameters, __function(__VA_ARGS__, 0))                                    \
  __RT_DEFINE(__name##Async, (__RT_LIST __parameters, __RT_STREAM), __function(__VA_ARGS__, __stream))
__RT_TWINS(Memcpy, (void *__to, const void *__from, size_t __size, __RT_KIND),
           __gpu_rs_runtime_copy, __to, __size, __from, __size, __size, 1, __kind)
__RT_TWINS(MemcpyPeer, (void *__to, int __device, const void *__from, int __peer, size_t __size),
           __gpu_rs_runtime_copy, __to, __size, __from, __size, __size, 1, __RT(MemcpyDeviceToDevice))
__RT_TWINS(Memcpy2D,
           (void *__to, size_t __pitch, const void *__from, size_t __from_pitch, size_t __width, size_t __height, __RT_KIND),
           __gpu_rs_runtime_copy, __to, __pitch, __from, __from_pitch, __width, __height, __kind)
__RT_TWINS(Memset, (void *__to, int __byte, size_t __size), __gpu_rs_runtime_fill, __to, __size, __byte, 1, __size, 1)
__RT_TWINS(Memset2D, (void *__to, size_t __pitch, int __byte, size_t __width, size_t __height),
           __gpu_rs_runtime_fill, __to, __pitch, __byte, 1, __width, __height)

typedef struct __RT(Extent) { size_t width, height, depth; } __RT(Extent);
typedef struct __RT(Pos) { size_t x, y, z; } __RT(Pos);
typedef struct __RT(PitchedPtr) { void *ptr; size_t pitch, xsize, ysize; } __RT(PitchedPtr);
typedef struct __RT(Memcpy3DParms) {
  void *srcArray; __RT(Pos) srcPos; __RT(PitchedPtr) srcPtr;
  void *dstArray; __RT(Pos) dstPos; __RT(PitchedPtr) dstPtr;
  __RT(Extent) extent;
  enum __RT(MemcpyKind) kind;
} __RT(Memcpy3DParms);
#define __RT_MAKE(__name, __parameters, ...)                                                       \
  __GPU_RS_CALL __RT(__name) __RT_MAKER(__name) __parameters { __RT(__name) __it = {__VA_ARGS__}; return __it; }
__RT_MAKE(Extent, (size_t __x, size_t __y, size_t __z), __x, __y, __z)
__RT_MAKE(Pos, (size_t __x, size_t __y, size_t __z), __x, __y, __z)
__RT_MAKE(PitchedPtr, (void *__start, size_t __pitch, size_t __x, size_t __y), __start, __pitch, __x, __y)
#define __RT_SLICE(__to, __at) (char *)__to.ptr + ((__at.z + __z) * __to.ysize + __at.y) * __to.pitch + __at.x, __to.pitch
__GPU_RS_CALL int __RT(_copy_slices)(const __RT(Memcpy3DParms) *__it, void *__stream) {
  int __code = 0;
  for (size_t __z = 0; __z < __it->extent.depth && !__code; ++__z)
    __code = __gpu_rs_runtime_copy(__RT_SLICE(__it->dstPtr, __it->dstPos), __RT_SLICE(__it->srcPtr, __it->srcPos),
                                   __it->extent.width, __it->extent.height, __it->kind, __stream);
  return __code;
}
__RT_TWINS(Memcpy3D, (const __RT(Memcpy3DParms) *__copy), __RT(_copy_slices), __copy)
__RT_DEFINE(Malloc3D, (__RT(PitchedPtr) *__it, __RT(Extent) __size), __it->xsize = __size.width, __it->ysize = __size.height,
            __RT(MallocPitch)(&__it->ptr, &__it->pitch, __size.width, __size.height * __size.depth))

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
           __gpu_rs_runtime_copy_symbol, __symbol.__address, __offset, (void *)__from, __size, 1)
__RT_TWINS(MemcpyFromSymbol, (void *__to, __RT_SYMBOL, __RT_RANGE),
           __gpu_rs_runtime_copy_symbol, __symbol.__address, __offset, __to, __size, 0)

// CUDA 13's forms.
__RT_DEFINE(MemPrefetchAsync, (const void *, size_t, __RT(MemLocation), unsigned, __RT_STREAM), 0)
__RT_DEFINE(MemAdvise, (const void *, size_t, __RT(MemoryAdvise), __RT(MemLocation)), 0)
#endif
