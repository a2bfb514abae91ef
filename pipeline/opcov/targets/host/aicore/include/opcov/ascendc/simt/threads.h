// SIMT functions, and what their threads do together: barriers, atomics and warp calls.
#pragma once

#include "opcov/ascendc/debugging.h"
#include "opcov/ascendc/simt/casts.h"
#include "opcov/threads.h"

#define __simt_vf__
#define __simt_callee__
#define __callee__
// g++ has no attribute that code can read back, so the bound is a run of no-ops before the entry.
#define __launch_bounds__(threads)                                                 \
  __attribute__((patchable_function_entry((threads) + opcov::aicore::kBoundMargin, \
                                          (threads) + opcov::aicore::kBoundMargin)))
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)

using dim3 = opcov::aicore::Dim3;
static constexpr const dim3 &threadIdx = opcov::aicore::builtIns.threadIdx,
                            &blockDim = opcov::aicore::builtIns.blockDim,
                            &blockIdx = opcov::aicore::builtIns.blockIdx,
                            &gridDim = opcov::aicore::builtIns.gridDim;
constexpr int32_t warpSize = opcov::aicore::kWarpLanes;

namespace cce {
using ::dim3;
}

namespace opcov::aicore {

// More no-ops than any padding has.
constexpr int kBoundMargin = 16;

void CheckThreadCount(const Dim3& shape, const void* function);

// The arguments are read once, by the scalar unit.
template <auto function, typename... Arguments>
void CallThreads(const Dim3& shape, Arguments... arguments) {
  const auto body = [&] { function(arguments...); };
  CheckThreadCount(shape, reinterpret_cast<const void*>(function));
  RunThreads(shape, [](const void* closure) { (*static_cast<decltype(&body)>(closure))(); }, &body);
}

enum class Atomic : uint8_t { kAdd, kSub, kMax, kMin, kAnd, kOr, kXor, kExch, kCas, kInc, kDec };
// On one element, or on a pair. `value` gets the old one.
void UpdateAtomically(const char* call, Atomic atomic, Type type, size_t count, void* at,
                      void* value, const void* expected = nullptr);

enum class Shuffle : uint8_t { kLane, kUp, kDown, kXor };
void ShuffleLanes(const char* call, Shuffle shuffle, void* value, size_t bytes, uint32_t by,
                  int32_t width);
void FoldWarp(const char* call, Op op, Type type, void* value);
uint32_t Ballot(const char* call, bool predicate);

template <typename T>
constexpr size_t kParts = 1;
template <typename T, int count>
constexpr size_t kParts<ShortVector<T, count>> = count;
template <typename T>
constexpr Type kPartType = kTypeOf<T>;
template <typename T, int count>
constexpr Type kPartType<ShortVector<T, count>> = kTypeOf<T>;

}  // namespace opcov::aicore

template <auto function, typename... Arguments>
void asc_vf_call(dim3 shape, Arguments&&... arguments) {
  opcov::aicore::CallThreads<function>(shape, arguments...);
}

// Defines a call in both spellings. Its body may use `call`, which is the name.
#define OPCOV_SIMT(name, Name, head, parameters, ...) \
  head name parameters {                              \
    using namespace opcov::aicore;                    \
    [[maybe_unused]] const char* call = #name;        \
    __VA_ARGS__;                                      \
  }                                                   \
  namespace AscendC::Simt {                           \
  head Name parameters {                              \
    using namespace opcov::aicore;                    \
    [[maybe_unused]] const char* call = #Name;        \
    __VA_ARGS__;                                      \
  }                                                   \
  }

OPCOV_SIMT(asc_syncthreads, ThreadBarrier, inline void, (), AwaitThreads(call))
OPCOV_SIMT(asc_threadfence, ThreadFence, inline void, (), HandOver())
inline void asc_threadfence_block() { asc_threadfence(); }
inline void __syncthreads() { asc_syncthreads(); }
inline void __threadfence() { asc_threadfence(); }

#define OPCOV_ATOMIC(name, Name)                                                           \
  OPCOV_SIMT(asc_atomic_##name, Atomic##Name, template <typename T> T,                     \
             (T * at, std::common_type_t<T> value),                                        \
             UpdateAtomically(call, Atomic::k##Name, kPartType<T>, kParts<T>, at, &value); \
             return value)
OPCOV_ATOMIC(add, Add)
OPCOV_ATOMIC(sub, Sub)
OPCOV_ATOMIC(max, Max)
OPCOV_ATOMIC(min, Min)
OPCOV_ATOMIC(and, And)
OPCOV_ATOMIC(or, Or)
OPCOV_ATOMIC(xor, Xor)
OPCOV_ATOMIC(exch, Exch)
OPCOV_ATOMIC(inc, Inc)
OPCOV_ATOMIC(dec, Dec)
OPCOV_SIMT(asc_atomic_cas, AtomicCas, template <typename T> T,
           (T * at, std::common_type_t<T> expected, std::common_type_t<T> value),
           UpdateAtomically(call, Atomic::kCas, kPartType<T>, kParts<T>, at, &value, &expected);
           return value)

#define OPCOV_SHUFFLE(name, Name, how)                                                        \
  OPCOV_SIMT(name, Name, template <typename T> T, (T value, uint32_t by, int32_t width = 32), \
             static_assert(sizeof(T) <= 8);                                                   \
             ShuffleLanes(call, Shuffle::how, &value, sizeof(T), by, width); return value)
OPCOV_SHUFFLE(asc_shfl, WarpShflSync, kLane)
OPCOV_SHUFFLE(asc_shfl_up, WarpShflUpSync, kUp)
OPCOV_SHUFFLE(asc_shfl_down, WarpShflDownSync, kDown)
OPCOV_SHUFFLE(asc_shfl_xor, WarpShflXorSync, kXor)
template <typename T>
T __shfl(T value, int32_t lane, int32_t width = warpSize) {
  return asc_shfl(value, lane, width);
}

#define OPCOV_WARP_FOLD(name, Name)                                                         \
  OPCOV_SIMT(asc_reduce_##name, WarpReduce##Name##Sync, template <typename T> T, (T value), \
             FoldWarp(call, Op::k##Name, kTypeOf<T>, &value);                               \
             return value)
OPCOV_WARP_FOLD(add, Add)
OPCOV_WARP_FOLD(max, Max)
OPCOV_WARP_FOLD(min, Min)

OPCOV_SIMT(asc_ballot, WarpBallotSync, inline uint32_t, (int32_t vote), return Ballot(call, vote))
OPCOV_SIMT(asc_any, WarpAnySync, inline int32_t, (int32_t vote), return Ballot(call, vote) != 0)
OPCOV_SIMT(asc_all, WarpAllSync, inline int32_t, (int32_t vote), return Ballot(call, !vote) == 0)
OPCOV_SIMT(asc_activemask, WarpActiveMask, inline uint32_t, (), return Ballot(call, true))

inline int32_t laneid() { return opcov::aicore::builtIns.lane; }
inline int32_t lanemask_eq() { return 1u << laneid(); }
inline int32_t lanemask_lt() { return lanemask_eq() - 1; }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }

// Memory is always up to date here, so it does not matter which caches an access uses.
template <typename T>
std::remove_cv_t<T> asc_ldcg(T* at) {
  return *at;
}
template <typename T>
std::remove_cv_t<T> asc_ldca(T* at) {
  return *at;
}
template <typename T>
void asc_stcg(T* at, std::common_type_t<T> value) {
  *at = value;
}
template <typename T>
void asc_stwt(T* at, std::common_type_t<T> value) {
  *at = value;
}
inline void asc_dcci_single(void*) {}
inline void asc_dcci_entire(void*) {}

namespace AscendC::Simt {

using Dim3 = dim3;
using AscendC::printf, AscendC::PRINTF;

template <auto function, typename... Arguments>
void VF_CALL(Dim3 shape, Arguments&&... arguments) {
  opcov::aicore::CallThreads<function>(shape, arguments...);
}

template <int32_t axis = 0>
uint32_t GetThreadIdx() {
  static_assert(axis >= 0 && axis <= 2, "there are three axes");
  return axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : threadIdx.z;
}
template <int32_t axis = 0>
uint32_t GetThreadNum() {
  return axis == 0 ? blockDim.x : axis == 1 ? blockDim.y : axis == 2 ? blockDim.z : 0;
}
inline uint32_t GetBlockIdx() { return blockIdx.x; }
inline uint32_t GetBlockNum() { return gridDim.x; }
inline int32_t GetWarpSize() { return warpSize; }

}  // namespace AscendC::Simt
