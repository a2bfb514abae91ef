// The compiler's own functions and variables, as far as kernels use them directly.
#pragma once

#include <math.h>

#include "opcov/ascendc/copies.h"
#include "opcov/ascendc/reductions.h"
#include "opcov/ascendc/selection.h"
#include "opcov/ascendc/synchronisation.h"
#include "opcov/ascendc/system.h"

inline void pipe_barrier(pipe_t pipe) { opcov::aicore::Barrier(pipe); }
inline void set_flag(pipe_t from, pipe_t to, int id) {
  opcov::aicore::SetEvent(opcov::aicore::EventBetween(from, to), id);
}
inline void wait_flag(pipe_t from, pipe_t to, int id) {
  opcov::aicore::WaitEvent(opcov::aicore::EventBetween(from, to), id);
}
inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_vector_mask(uint64_t high, uint64_t low) {
  AscendC::SetVectorMask<half>(high, low);
}
inline void set_atomic_none() { AscendC::SetAtomicNone(); }
inline int64_t get_block_idx() { return AscendC::GetBlockIdx(); }
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }
inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
inline int64_t get_rsvd_cnt() { return opcov::aicore::LanesKept(); }
inline int64_t get_acc_val() { return opcov::aicore::LastSum(); }
inline uint64_t sbitset0(uint64_t bits, int bit) { return bits & ~(uint64_t{1} << bit); }
inline uint64_t sbitset1(uint64_t bits, int bit) { return bits | uint64_t{1} << bit; }

namespace opcov::aicore {

template <int64_t (*read)()>
struct BuiltInVariable {
  operator int64_t() const { return read(); }
};

}  // namespace opcov::aicore

inline constexpr opcov::aicore::BuiltInVariable<get_block_idx> block_idx;
inline constexpr opcov::aicore::BuiltInVariable<get_block_num> block_num;

namespace AscendC {

struct AscendCUtils {
  static int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
  static int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static int64_t GetRsvdCnt() { return get_rsvd_cnt(); }
  template <typename T, bool isSetMask = true, typename... Mask>
  static void SetMask(Mask... mask) {
    if (isSetMask) SetVectorMask<T>(mask...);
  }
  static void ResetMask() { AscendC::ResetMask(); }
};

inline void InitSocState() {
  SetAtomicNone();
  SetMaskNorm();
  ResetMask();
}

}  // namespace AscendC
