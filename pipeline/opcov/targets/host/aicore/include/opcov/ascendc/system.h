// The block, the workspace and the caches.
#pragma once

#include "opcov/ascendc/tensors.h"

namespace opcov::aicore {

// Copies of the launch's fields, since a kernel may not read the launcher's memory.
uint32_t BlockCount();
uint64_t TilingKey();
uint8_t* SystemWorkspace();
uint64_t Parameters();

// Atomic, and only if the old value is `expected` or that is null. `value` gets the old one.
void UpdateScalar(const char* call, Op op, Type type, void* at, void* value, const void* expected);

}  // namespace opcov::aicore

inline uint8_t* GetSysWorkSpacePtr() { return opcov::aicore::SystemWorkspace(); }

namespace AscendC {

constexpr size_t RESERVED_WORKSPACE = 16 << 20;

inline int64_t GetBlockIdx() { return opcov::aicore::BlockIndex(); }
inline int64_t GetBlockNum() { return opcov::aicore::BlockCount(); }

// Every core is a vector core with no Cube partner.
inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return 1; }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
constexpr uint32_t GetVecLen() { return ONE_REPEAT_BYTE_SIZE; }

// The launch has set the system's workspace already.
inline void SetSysWorkspace(uint8_t*) {}
inline void SetSysWorkSpace(uint8_t*) {}
inline void SetSysWorkspaceForce(uint8_t*) {}

// Memory is always up to date here, so a cache has nothing to write back or fetch.
enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
template <typename T, CacheLine, DcciDst = DcciDst::CACHELINE_ALL, template <typename> class Tensor>
void DataCacheCleanAndInvalid(const Tensor<T>&) {}
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T) {}
inline void ICachePreLoad(int64_t) {}

#define OPCOV_SCALAR_ATOMIC(name, op)                             \
  template <typename T>                                           \
  T name(T* at, std::common_type_t<T> value) {                    \
    using namespace opcov::aicore;                                \
    UpdateScalar(#name, Op::op, kTypeOf<T>, at, &value, nullptr); \
    return value;                                                 \
  }
OPCOV_SCALAR_ATOMIC(AtomicAdd, kAdd)
OPCOV_SCALAR_ATOMIC(AtomicMax, kMax)
OPCOV_SCALAR_ATOMIC(AtomicMin, kMin)
OPCOV_SCALAR_ATOMIC(AtomicExch, kCopy)

template <typename T>
T AtomicCas(T* at, std::common_type_t<T> expected, std::common_type_t<T> value) {
  using namespace opcov::aicore;
  UpdateScalar(__func__, Op::kCopy, kTypeOf<T>, at, &value, &expected);
  return value;
}

#ifdef OPCOV_GTEST
// The toolkit's CPU mode reserves nothing, so kernels' gtests allocate only the user's part.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) { return workspace; }
#else
// As on a device, it goes by the launch and not by its argument.
inline uint8_t* GetUserWorkspace(uint8_t*) { return GetSysWorkSpacePtr() + RESERVED_WORKSPACE; }
#endif

}  // namespace AscendC
