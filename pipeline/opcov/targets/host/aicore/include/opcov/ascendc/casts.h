// Casts between element types.
#pragma once

#include "opcov/ascendc/vectors.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID
};

}  // namespace AscendC

namespace opcov::aicore {

void CastLanes(AscendC::RoundMode mode, const Lanes& lanes, const Operand& dst, const Operand& src);
void SetDequantisationScale(float scale);

}  // namespace opcov::aicore

namespace AscendC {

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& mode,
          uint32_t count) {
  opcov::aicore::CastLanes(mode, opcov::aicore::Lanes::First(count), dst, src);
}

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& mode,
          opcov::aicore::Mask mask, uint8_t repeats, const UnaryRepeatParams& p) {
  opcov::aicore::CastLanes(mode, {mask, repeats, isSetMask}, {dst, p.dstBlkStride, p.dstRepStride},
                           {src, p.srcBlkStride, p.srcRepStride});
}

inline void SetDeqScale(half scale) { opcov::aicore::SetDequantisationScale(scale); }

}  // namespace AscendC
