// Filling registers, and moving elements between their lanes.
#pragma once

#include "opcov/ascendc/registers/types.h"

namespace AscendC {

enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg>
int64_t GetSpr() {
  opcov::aicore::Order(opcov::aicore::Pipe::kV, opcov::aicore::Pipe::kS);
  return opcov::aicore::reg::BytesSqueezed();
}

template <SpecialPurposeReg>
void ClearSpr() {
  opcov::aicore::reg::ClearSqueezed();
}

}  // namespace AscendC

namespace AscendC::Reg {

using AscendC::ClearSpr, AscendC::GetSpr;

enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };

template <OPCOV_TYPE, typename S, typename R>
void Duplicate(R& dst, S scalar) {
  OPCOV_IN_REG;
  const auto value = static_cast<typename R::ActualT>(scalar);
  MapLanes({__func__, kFormOf<T, R>}, Op::kCopy, dst.reg, {nullptr, &value});
}

template <OPCOV_TYPE, OPCOV_MODE, typename S, typename R>
void Duplicate(R& dst, S scalar, MaskReg& mask) {
  OPCOV_IN_REG;
  const auto value = static_cast<typename R::ActualT>(scalar);
  MapLanes({__func__, kFormOf<T, R>, &mask, kMerges<mode, true>}, Op::kCopy, dst.reg,
           {nullptr, &value});
}

template <OPCOV_TYPE, HighLowPart part = HighLowPart::LOWEST, OPCOV_MODE, typename R>
void Duplicate(R& dst, R& src, MaskReg& mask) {
  OPCOV_IN_REG;
  RepeatLane({__func__, kFormOf<T, R>, &mask, kMerges<mode, true>}, part == HighLowPart::HIGHEST,
             dst.reg, src.reg);
}

template <OPCOV_TYPE, IndexOrder order = IndexOrder::INCREASE_ORDER, typename S, typename R>
void Arange(R& dst, S scalar) {
  OPCOV_IN_REG;
  const auto value = static_cast<typename R::ActualT>(scalar);
  CountLanes({__func__, kFormOf<T, R, kSigned>}, order == IndexOrder::DECREASE_ORDER, dst.reg,
             &value);
}

template <OPCOV_TYPE, typename R>
void Interleave(R& dst0, R& dst1, R& a, R& b) {
  OPCOV_IN_REG;
  InterleaveRegisters({__func__, kFormOf<T, R>}, false, dst0.reg, dst1.reg, a.reg, b.reg);
}

template <OPCOV_TYPE, typename R>
void DeInterleave(R& dst0, R& dst1, R& a, R& b) {
  OPCOV_IN_REG;
  InterleaveRegisters({__func__, kFormOf<T, R>}, true, dst0.reg, dst1.reg, a.reg, b.reg);
}

template <OPCOV_TYPES, HighLowPart part = HighLowPart::LOWEST, typename R, typename S>
void Pack(R& dst, S& src) {
  OPCOV_IN_REG;
  static_assert(2 * sizeof(typename Checked<T, R, kIntegers & ~kSigned>::T) ==
                sizeof(typename S::ActualT));
  PackLanes({__func__, kFormOf<U, S, kIntegers>}, part == HighLowPart::HIGHEST, dst.reg, src.reg);
}

template <OPCOV_TYPES, HighLowPart part = HighLowPart::LOWEST, typename R, typename S>
void UnPack(R& dst, S& src) {
  OPCOV_IN_REG;
  static_assert(sizeof(typename R::ActualT) == 2 * sizeof(typename S::ActualT) &&
                std::is_signed_v<typename R::ActualT> == std::is_signed_v<typename S::ActualT>);
  UnpackLanes({__func__, kFormOf<U, S, kIntegers>}, part == HighLowPart::HIGHEST,
              kFormOf<T, R, kIntegers>, dst.reg, src.reg);
}

template <OPCOV_TYPES, typename R, typename I>
void Gather(R& dst, R& src, I& indices) {
  OPCOV_IN_REG;
  static_assert(sizeof(typename R::ActualT) ==
                sizeof(typename Checked<U, I, kIntegers & ~(kSigned | kLongs)>::T));
  PickLanes({__func__, kFormOf<T, R>}, dst.reg, src.reg, indices.reg);
}

#define OPCOV_REG_REARRANGING(move, squeeze, unsqueeze)                                  \
  template <OPCOV_TYPE, typename R>                                                      \
  void move(R& dst, R& src) {                                                            \
    dst = src;                                                                           \
  }                                                                                      \
  template <OPCOV_TYPE, MaskMergeMode mode = MaskMergeMode::MERGING, typename R>         \
  void move(R& dst, R& src, MaskReg mask) {                                              \
    OPCOV_IN_REG;                                                                        \
    static_assert(mode == MaskMergeMode::MERGING, "the call has only the MERGING mode"); \
    MapLanes({#move, kFormOf<T, R>, &mask, true}, Op::kCopy, dst.reg, {src.reg});        \
  }                                                                                      \
  template <OPCOV_TYPE, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, typename R> \
  void squeeze(R& dst, R& src, MaskReg& mask) {                                          \
    OPCOV_IN_REG;                                                                        \
    SqueezeLanes({#squeeze, kFormOf<T, R, (kIntegers & ~kLongs) | kFloats>, &mask},      \
                 store == GatherMaskMode::STORE_REG, dst.reg, src.reg);                  \
  }                                                                                      \
  template <OPCOV_TYPE, typename R>                                                      \
  void unsqueeze(R& dst, MaskReg& mask) {                                                \
    OPCOV_IN_REG;                                                                        \
    CountActiveLanes({#unsqueeze, kFormOf<T, R, kIntegers & ~kLongs>, &mask}, dst.reg);  \
  }
OPCOV_REG_REARRANGING(Move, Squeeze, Unsqueeze)
OPCOV_REG_REARRANGING(Copy, GatherMask, PrefixSum)

}  // namespace AscendC::Reg
