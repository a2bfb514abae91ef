// Making masks, and calculating with them. Each call also has its older name.
#pragma once

#include "opcov/ascendc/registers/types.h"

namespace AscendC::Reg {

enum class MaskPattern {
  ALL,
  VL1,
  VL2,
  VL3,
  VL4,
  VL8,
  VL16,
  VL32,
  VL64,
  VL128,
  M3,
  M4,
  H,
  Q,
  ALLF = 15
};

template <typename T, const RegTrait& trait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& remaining) {
  constexpr uint32_t kBits = sizeof(T) / trait.REG_NUM, kLanes = VECTOR_REG_WIDTH / kBits;
  const uint32_t count = remaining;
  remaining = count > kLanes ? count - kLanes : 0;
  return opcov::aicore::reg::FirstLanes(kBits, count, 1);
}

template <typename T, MaskPattern pattern = MaskPattern::ALL,
          const RegTrait& trait = RegTraitNumOne>
MaskReg CreateMask() {
  constexpr uint32_t kBits = sizeof(T) / trait.REG_NUM, kAll = VECTOR_REG_WIDTH / kBits;
  constexpr uint32_t kCounts[16] = {kAll, 1,  2,   3,    4,    8,        16,
                                    32,   64, 128, kAll, kAll, kAll / 2, kAll / 4};
  constexpr uint32_t kEvery = pattern == MaskPattern::M3 ? 3 : pattern == MaskPattern::M4 ? 4 : 1;
  return opcov::aicore::reg::FirstLanes(kBits, kCounts[int(pattern)], kEvery);
}

template <typename T>
MaskReg MoveMask() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "it takes 16-bit and 32-bit types");
  return opcov::aicore::reg::MaskFromVectorMask(sizeof(T));
}

template <OPCOV_TYPE, int16_t part, typename R>
void MaskGenWithRegTensor(MaskReg& dst, R& src) {
  OPCOV_IN_REG;
  constexpr int kSize = sizeof(typename R::ActualT);
  static_assert((kSize == 2 || kSize == 4) && part >= 0 && part < 8 * kSize);
  dst = MaskFromRegister({__func__, kFormOf<T, R>}, src.reg, part);
}

#define OPCOV_MASK_UNARY(name, op)                                                              \
  inline void name(MaskReg& dst, MaskReg& src, MaskReg& mask) {                                 \
    opcov::aicore::reg::CombineMasks({#name, {}, &mask}, opcov::aicore::Op::op, dst, src, src); \
  }
#define OPCOV_MASK_BINARY(name, op)                                                         \
  inline void name(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg& mask) {                   \
    opcov::aicore::reg::CombineMasks({#name, {}, &mask}, opcov::aicore::Op::op, dst, a, b); \
  }
#define OPCOV_MASK_RESIZE(name, packs)                                                    \
  template <HighLowPart part = HighLowPart::LOWEST>                                       \
  void name(MaskReg& dst, MaskReg& src) {                                                 \
    opcov::aicore::reg::ResizeMask(#name, packs, part == HighLowPart::HIGHEST, dst, src); \
  }
#define OPCOV_MASK_INTERLEAVE(name, undoes)                                          \
  template <typename T>                                                              \
  void name(MaskReg& dst0, MaskReg& dst1, MaskReg& a, MaskReg& b) {                  \
    static_assert(sizeof(T) <= 4, "it takes types of up to 32 bits");                \
    opcov::aicore::reg::InterleaveMasks(#name, undoes, sizeof(T), dst0, dst1, a, b); \
  }
#define OPCOV_MASK_CALLS(prefix, move, select)                              \
  OPCOV_MASK_UNARY(move, kCopy)                                             \
  OPCOV_MASK_UNARY(prefix##Not, kNot)                                       \
  OPCOV_MASK_BINARY(prefix##And, kAnd)                                      \
  OPCOV_MASK_BINARY(prefix##Or, kOr)                                        \
  OPCOV_MASK_BINARY(prefix##Xor, kXor)                                      \
  OPCOV_MASK_RESIZE(prefix##Pack, true)                                     \
  OPCOV_MASK_RESIZE(prefix##UnPack, false)                                  \
  OPCOV_MASK_INTERLEAVE(prefix##Interleave, false)                          \
  OPCOV_MASK_INTERLEAVE(prefix##DeInterleave, true)                         \
  inline void move(MaskReg& dst, MaskReg& src) { dst = src; }               \
  inline void select(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg& mask) { \
    opcov::aicore::reg::SelectMasks({#select, {}, &mask}, dst, a, b);       \
  }

OPCOV_MASK_CALLS(, Move, Select)
OPCOV_MASK_CALLS(Mask, MaskMov, MaskSel)

}  // namespace AscendC::Reg
