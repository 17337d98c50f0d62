// The part of api.h that describes the one device. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// Programs size their grids by this, so a few keep a run short and still let blocks race.
#define __GPU_RS_PROCESSORS 4

// Each row has a field of the properties, CUDA's and HIP's name of its attribute, and its value.
#define __RT_NUMBERS(_X)                                                                           \
  _X(int, major, ComputeCapabilityMajor, ComputeCapabilityMajor, 8)                                \
  _X(int, minor, ComputeCapabilityMinor, ComputeCapabilityMinor, 0)                                \
  _X(int, warpSize, WarpSize, WarpSize, __gpu_rs_runtime_lanes())                                  \
  _X(int, multiProcessorCount, MultiProcessorCount, MultiprocessorCount, __GPU_RS_PROCESSORS)      \
  _X(int, maxThreadsPerBlock, MaxThreadsPerBlock, MaxThreadsPerBlock, 1024)                        \
  _X(int, maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 2048) \
  _X(int, maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, MaxBlocksPerMultiProcessor, 32)  \
  _X(int, regsPerBlock, MaxRegistersPerBlock, MaxRegistersPerBlock, 65536)                         \
  _X(int, regsPerMultiprocessor, MaxRegistersPerMultiprocessor, MaxRegistersPerMultiprocessor, 65536) \
  _X(size_t, sharedMemPerBlock, MaxSharedMemoryPerBlock, MaxSharedMemoryPerBlock, 48 << 10)        \
  _X(size_t, sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, SharedMemPerBlockOptin, 160 << 10) \
  _X(size_t, sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 160 << 10) \
  _X(size_t, totalConstMem, TotalConstantMemory, TotalConstantMemory, 64 << 10)                    \
  _X(size_t, memPitch, MaxPitch, MaxPitch, 0x7fffffff)                                             \
  _X(size_t, textureAlignment, TextureAlignment, TextureAlignment, 512)                            \
  _X(int, l2CacheSize, L2CacheSize, L2CacheSize, 1 << 20)                                          \
  _X(int, clockRate, ClockRate, ClockRate, 1000000)                                                \
  _X(int, memoryClockRate, MemoryClockRate, MemoryClockRate, 1000000)                              \
  _X(int, memoryBusWidth, GlobalMemoryBusWidth, MemoryBusWidth, 64)                                \
  _X(int, computeMode, ComputeMode, ComputeMode, 0)                                                \
  _X(int, integrated, Integrated, Integrated, 0)                                                   \
  _X(int, canMapHostMemory, CanMapHostMemory, CanMapHostMemory, 1)                                 \
  _X(int, unifiedAddressing, UnifiedAddressing, UnifiedAddressing, 1)                              \
  _X(int, managedMemory, ManagedMemory, ManagedMemory, 1)                                          \
  _X(int, concurrentManagedAccess, ConcurrentManagedAccess, ConcurrentManagedAccess, 1)            \
  _X(int, pageableMemoryAccess, PageableMemoryAccess, PageableMemoryAccess, 0)                     \
  _X(int, pageableMemoryAccessUsesHostPageTables, PageableMemoryAccessUsesHostPageTables,          \
     PageableMemoryAccessUsesHostPageTables, 0)                                                    \
  _X(int, directManagedMemAccessFromHost, DirectManagedMemAccessFromHost, DirectManagedMemAccessFromHost, 1) \
  _X(int, hostNativeAtomicSupported, HostNativeAtomicSupported, HostNativeAtomicSupported, 0)      \
  _X(int, memoryPoolsSupported, MemoryPoolsSupported, MemoryPoolsSupported, 1)                     \
  _X(int, streamPrioritiesSupported, StreamPrioritiesSupported, StreamPrioritiesSupported, 1)      \
  _X(int, concurrentKernels, ConcurrentKernels, ConcurrentKernels, 0)                              \
  _X(int, deviceOverlap, GpuOverlap, DeviceOverlap, 1)                                             \
  _X(int, asyncEngineCount, AsyncEngineCount, AsyncEngineCount, 1)                                 \
  _X(int, cooperativeLaunch, CooperativeLaunch, CooperativeLaunch, 1)                              \
  _X(int, kernelExecTimeoutEnabled, KernelExecTimeout, KernelExecTimeout, 0)                       \
  _X(int, ECCEnabled, EccEnabled, EccEnabled, 0)                                                   \
  _X(int, tccDriver, TccDriver, TccDriver, 0)                                                      \
  _X(int, isMultiGpuBoard, IsMultiGpuBoard, IsMultiGpuBoard, 0)                                    \
  _X(int, pciBusID, PciBusId, PciBusId, 0)                                                         \
  _X(int, pciDeviceID, PciDeviceId, PciDeviceId, 0)                                                \
  _X(int, pciDomainID, PciDomainId, PciDomainID, 0)
#define __RT_SIZES(_X)                                                                             \
  _X(int, maxThreadsDim[0], MaxBlockDimX, MaxBlockDimX, 1024)                                      \
  _X(int, maxThreadsDim[1], MaxBlockDimY, MaxBlockDimY, 1024)                                      \
  _X(int, maxThreadsDim[2], MaxBlockDimZ, MaxBlockDimZ, 64)                                        \
  _X(int, maxGridSize[0], MaxGridDimX, MaxGridDimX, 0x7fffffff)                                    \
  _X(int, maxGridSize[1], MaxGridDimY, MaxGridDimY, 65535)                                         \
  _X(int, maxGridSize[2], MaxGridDimZ, MaxGridDimZ, 65535)

#define __RT_FIELD(_Tp, __field, __cuda, __hip, __value) _Tp __field;
#define __RT_KEY(_Tp, __field, __cuda, __hip, __value) __RT_ATTRIBUTE(__cuda, __hip),
#define __RT_SET(_Tp, __field, __cuda, __hip, __value) __result->__field = __value,
#define __RT_GET(_Tp, __field, __cuda, __hip, __value) __which == __RT_ATTRIBUTE(__cuda, __hip) ? (int)(__value):
typedef struct __RT_PROPERTIES {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem;
  int maxThreadsDim[3], maxGridSize[3];
  __RT_NUMBERS(__RT_FIELD)
} __RT_PROPERTIES;
typedef enum __RT_ATTRIBUTES { __RT_NUMBERS(__RT_KEY) __RT_SIZES(__RT_KEY) } __RT_ATTRIBUTES;

enum __RT(ComputeMode) { __RT(ComputeModeDefault), __RT(ComputeModeExclusive), __RT(ComputeModeProhibited) };
enum __RT(Limit) { __RT(LimitStackSize), __RT(LimitPrintfFifoSize), __RT(LimitMallocHeapSize) };
enum __RT(DeviceP2PAttr) {
  __RT(DevP2PAttrPerformanceRank) = 1, __RT(DevP2PAttrAccessSupported), __RT(DevP2PAttrNativeAtomicSupported)
};
enum __RT(SharedMemConfig) { __RT(SharedMemBankSizeDefault), __RT(SharedMemBankSizeFourByte), __RT(SharedMemBankSizeEightByte) };
enum __RT(FuncCache) {
  __RT(FuncCachePreferNone), __RT(FuncCachePreferShared), __RT(FuncCachePreferL1), __RT(FuncCachePreferEqual)
};
enum {
  __RT(DeviceScheduleAuto), __RT(DeviceScheduleSpin), __RT(DeviceScheduleYield), __RT(DeviceScheduleBlockingSync) = 4,
  __RT(DeviceBlockingSync) = 4, __RT(DeviceMapHost) = 8, __RT(CpuDeviceId) = -1
};

#define __RT_CHECK(__device) (__device == 0 ? 0 : __RT(ErrorInvalidDevice))
__RT_DEFINE(GetDeviceProperties, (__RT_PROPERTIES *__result, int __device),
            strcpy(__result->name, "gpuintrin-rs CPU launch"),
            strcpy(__result->gcnArchName, __gpu_rs_runtime_lanes() == 64 ? "gfx90a" : "gfx1100"),
            __result->totalGlobalMem = __gpu_rs_runtime_capacity(),
            __RT_NUMBERS(__RT_SET) __RT_SIZES(__RT_SET) __RT_CHECK(__device))
__RT_DEFINE(DeviceGetAttribute, (int *__result, __RT_ATTRIBUTES __which, int __device),
            *__result = __RT_NUMBERS(__RT_GET) __RT_SIZES(__RT_GET) 0, __RT_CHECK(__device))
__RT_DEFINE(GetDeviceCount, (int *__count), *__count = 1, 0)
__RT_DEFINE(GetDevice, (int *__device), *__device = 0, 0)
__RT_DEFINE(SetDevice, (int __device), __RT_CHECK(__device))
__RT_DEFINE(SetDeviceFlags, (unsigned __flags), 0)
__RT_DEFINE(DeviceSetLimit, (enum __RT(Limit) __which, size_t __value), 0)
__RT_DEFINE(DeviceGetLimit, (size_t *__value, enum __RT(Limit) __which), *__value = __which ? 8 << 20 : 1024, 0)
__RT_DEFINE(DeviceGetP2PAttribute, (int *__value, enum __RT(DeviceP2PAttr) __which, int __device, int __peer),
            __RT(ErrorInvalidDevice))
__RT_DEFINE(DeviceSetCacheConfig, (enum __RT(FuncCache) __which), 0)
__RT_DEFINE(DeviceSetSharedMemConfig, (enum __RT(SharedMemConfig) __which), 0)
__RT_DEFINE(DeviceCanAccessPeer, (int *__can, int __device, int __peer), *__can = 0, __RT_CHECK(__peer))
__RT_DEFINE(DeviceEnablePeerAccess, (int __peer, unsigned __flags), __RT(ErrorInvalidDevice))
__RT_DEFINE(DeviceDisablePeerAccess, (int __peer), __RT(ErrorInvalidDevice))
__RT_DEFINE(DeviceSynchronize, (void), 0)
__RT_DEFINE(ThreadSynchronize, (void), 0)
__RT_DEFINE(DeviceReset, (void), __gpu_rs_runtime_reset())
__RT_DEFINE(ThreadExit, (void), __gpu_rs_runtime_reset())
__RT_DEFINE(DriverGetVersion, (int *__version), *__version = __RT_VERSION, 0)
__RT_DEFINE(RuntimeGetVersion, (int *__version), *__version = __RT_VERSION, 0)
__RT_DEFINE(ProfilerStart, (void), 0)
__RT_DEFINE(ProfilerStop, (void), 0)
