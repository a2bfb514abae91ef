// The number types that only the 950 has.
#pragma once

#include "opcov/ascendc/language.h"

namespace opcov::aicore {

// A byte with one float, or with two of which a scalar stands for the first.
template <Type type>
struct SmallFloat {
  uint8_t bits;

  SmallFloat() = default;
  template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, float>>>
  SmallFloat(T value) {
    const float wide = value;
    Convert(type, Type::kFloat, type == Type::kHiFloat8 ? Rounding::kRound : Rounding::kRint, 1,
            &bits, &wide);
  }
  operator float() const {
    float wide;
    Convert(Type::kFloat, type, Rounding::kNone, 1, &wide, &bits);
    return wide;
  }
};

template <Type type>
inline constexpr Type kTypeOf<SmallFloat<type>> = type;

}  // namespace opcov::aicore

namespace AscendC {

template <typename T>
struct Complex {
  using EleType = T;

  constexpr Complex(T realPart = 0, T imaginaryPart = 0) : real(realPart), imag(imaginaryPart) {}
  template <typename U, typename = std::enable_if_t<std::is_convertible_v<U, T>>>
  constexpr Complex(U realPart) : real(realPart), imag(0) {}
  constexpr bool operator==(const Complex& other) const {
    return real == other.real && imag == other.imag;
  }

  T real, imag;
};

}  // namespace AscendC

using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
using hifloat8_t = opcov::aicore::SmallFloat<opcov::aicore::Type::kHiFloat8>;
using fp8_e4m3fn_t = opcov::aicore::SmallFloat<opcov::aicore::Type::kFloat8E4M3>;
using fp8_e5m2_t = opcov::aicore::SmallFloat<opcov::aicore::Type::kFloat8E5M2>;
using fp8_e8m0_t = opcov::aicore::SmallFloat<opcov::aicore::Type::kFloat8E8M0>;
using fp4x2_e2m1_t = opcov::aicore::SmallFloat<opcov::aicore::Type::kFloat4E2M1>;
using fp4x2_e1m2_t = opcov::aicore::SmallFloat<opcov::aicore::Type::kFloat4E1M2>;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;
struct int4x2_t {
  uint8_t data;
};

namespace opcov::aicore {

template <>
inline constexpr Type kTypeOf<complex32> = Type::kComplex32;
template <>
inline constexpr Type kTypeOf<complex64> = Type::kComplex64;
template <>
inline constexpr Type kTypeOf<int4x2_t> = Type::kInt4;

}  // namespace opcov::aicore
