// Casts between registers, and the calls that have one built in.
#pragma once

#include "opcov/ascendc/casts.h"
#include "opcov/ascendc/registers/types.h"

namespace AscendC::Reg {

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait;

template <OPCOV_TYPES, const CastTrait& trait = castTrait, typename R, typename S>
void Cast(R& dst, S& src, MaskReg& mask) {
  OPCOV_IN_REG;
  constexpr auto kRounding =
      trait.roundMode == RoundMode::UNKNOWN ? Rounding::kNone : Rounding(trait.roundMode);
  CastRegister({__func__, kFormOf<U, S>, &mask, kMerges<trait.mrgMode, true>}, kFormOf<T, R>,
               kRounding, trait.satMode != SatMode::NO_SAT, int(trait.layoutMode), dst.reg,
               src.reg);
}

template <OPCOV_TYPE, RoundMode rounding = RoundMode::CAST_NONE, OPCOV_MODE, typename R>
void Truncate(R& dst, R& src, MaskReg& mask) {
  OPCOV_IN_REG;
  constexpr Form kForm = kFormOf<T, R, kFloats | kBFloat>;
  CastRegister({__func__, kForm, &mask, kMerges<mode>}, kForm,
               rounding == RoundMode::CAST_NONE ? Rounding::kRint : Rounding(rounding), false, 0,
               dst.reg, src.reg);
}

#define OPCOV_REG_FUSED_CASTS(prefix)                                                            \
  template <OPCOV_TYPES, typename V, RegLayout layout = RegLayout::ZERO, typename R, typename S> \
  void prefix##MulsCast(R& dst, S& src, V scalar, MaskReg& mask) {                               \
    OPCOV_IN_REG;                                                                                \
    const Instruction in{__func__, kFormOf<U, S, SetOf(Type::kFloat)>, &mask};                   \
    const float value = scalar;                                                                  \
    Register product;                                                                            \
    MapLanes(in, Op::kMul, &product, {src.reg}, {nullptr, &value});                              \
    CastRegister(in, kFormOf<T, R, SetOf(Type::kHalf)>, Rounding::kRound, false, int(layout),    \
                 dst.reg, &product);                                                             \
  }                                                                                              \
  template <OPCOV_TYPES, RegLayout layout = RegLayout::ZERO, OPCOV_MODE, typename R, typename S> \
  void prefix##ExpSub(R& dst, S& a, S& b, MaskReg& mask) {                                       \
    OPCOV_IN_REG;                                                                                \
    const Instruction widening{__func__, kFormOf<U, S, kFloats>};                                \
    const Instruction in{__func__, kFormOf<T, R, SetOf(Type::kFloat)>, &mask, kMerges<mode>};    \
    Register x, y;                                                                               \
    CastRegister(widening, in.form, Rounding::kNone, false, int(layout), &x, a.reg);             \
    CastRegister(widening, in.form, Rounding::kNone, false, int(layout), &y, b.reg);             \
    MapLanes(in, Op::kSub, &x, {&x}, {&y});                                                      \
    MapLanes(in, Op::kExp, dst.reg, {&x});                                                       \
  }
OPCOV_REG_FUSED_CASTS()
OPCOV_REG_FUSED_CASTS(Fused)

}  // namespace AscendC::Reg
