// The few bare instructions that kernels use beside the register calls.
#pragma once

#include "opcov/ascendc/registers/masks.h"
#include "opcov/ascendc/registers/rearranging.h"

using vector_bool = AscendC::Reg::MaskReg;

inline constexpr std::integral_constant<AscendC::Reg::PostLiteral,
                                        AscendC::Reg::PostLiteral::POST_MODE_UPDATE>
    POST_UPDATE;
inline constexpr std::integral_constant<AscendC::Reg::MaskPattern, AscendC::Reg::MaskPattern::ALL>
    PAT_ALL;

#define OPCOV_MASK_INSTRUCTIONS(bits)                                          \
  inline vector_bool plt_b##bits(uint32_t& remaining, decltype(POST_UPDATE)) { \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(remaining);                \
  }                                                                            \
  inline vector_bool pset_b##bits(decltype(PAT_ALL)) {                         \
    return AscendC::Reg::CreateMask<uint##bits##_t>();                         \
  }
OPCOV_MASK_INSTRUCTIONS(8)
OPCOV_MASK_INSTRUCTIONS(16)
OPCOV_MASK_INSTRUCTIONS(32)

inline constexpr std::false_type MODE_ZEROING;
inline constexpr std::true_type MODE_MERGING;

template <typename R, typename S, bool merges>
void vdup(R& dst, S scalar, AscendC::Reg::MaskReg& mask, std::bool_constant<merges>) {
  using Mode = AscendC::Reg::MaskMergeMode;
  AscendC::Reg::Duplicate<typename R::ActualT, merges ? Mode::MERGING : Mode::ZEROING>(dst, scalar,
                                                                                       mask);
}
