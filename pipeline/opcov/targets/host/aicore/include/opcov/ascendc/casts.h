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
  CAST_HYBRID,
  UNKNOWN = 0xFF
};

}  // namespace AscendC

namespace opcov::aicore {

void CastLanes(AscendC::RoundMode mode, const Lanes& lanes, const Operand& dst, const Operand& src,
               const char* call = "Cast");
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

template <typename T, RoundMode mode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  opcov::aicore::CastLanes(mode, opcov::aicore::Lanes::First(count), dst, src, __func__);
}

template <typename T, typename U, RoundMode mode>
U ScalarCast(T value) {
  using namespace opcov::aicore;
  U result;
  Convert(kTypeOf<U>, kTypeOf<T>, Rounding(mode), 1, &result, &value);
  return result;
}

template <typename T, typename U, RoundMode mode>
U Cast(T value) {
  return ScalarCast<T, U, mode>(value);
}

inline bfloat16_t ToBfloat16(const float& value) { return value; }
inline bfloat16_t Cast(const float& value) { return value; }
template <typename T>
constexpr float ToFloat(const T& value) {
  return value;
}
template <typename T = bfloat16_t, typename U = float>
constexpr U Cast(const opcov::aicore::BFloat16& value) {
  return value;
}

inline void SetDeqScale(half scale) { opcov::aicore::SetDequantisationScale(scale); }

}  // namespace AscendC
