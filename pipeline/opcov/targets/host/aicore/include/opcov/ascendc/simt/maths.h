// A thread's maths. Like the vector calls, it works in float with the C library, and rounds once.
#pragma once

#include "opcov/ascendc/numbers.h"

#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __builtin_nanf("")
#define ASCRT_MAX_NORMAL_F __FLT_MAX__
#define ASCRT_MIN_DENORM_F __FLT_DENORM_MIN__
#define ASCRT_ZERO_F 0.0f
#define ASCRT_NEG_ZERO_F (-0.0f)
#define ASCRT_ONE_F 1.0f
#define ASCRT_PI_F 3.14159265f
#define ASCRT_INF_FP16 half(ASCRT_INF_F)
#define ASCRT_NAN_FP16 half(ASCRT_NAN_F)
#define ASCRT_MAX_NORMAL_FP16 half(65504)
#define ASCRT_INF_BF16 bfloat16_t(ASCRT_INF_F)
#define ASCRT_NAN_BF16 bfloat16_t(ASCRT_NAN_F)
#define ASCRT_MAX_NORMAL_BF16 bfloat16_t(0x1.FEp127f)

// Declared here, since <cmath> is slow to compile. library/simt.cpp has those that C lacks.
#define OPCOV_OF_ONE(name, Name)            \
  extern "C" float name##f(float) noexcept; \
  namespace AscendC::Simt {                 \
  template <typename T>                     \
  T Name(T x) {                             \
    return name##f(x);                      \
  }                                         \
  }
#define OPCOV_OF_TWO(name, Name)                   \
  extern "C" float name##f(float, float) noexcept; \
  namespace AscendC::Simt {                        \
  template <typename T>                            \
  T Name(T x, T y) {                               \
    return name##f(x, y);                          \
  }                                                \
  }
#define OPCOV_OF_HALF_TOO(name, Name)                                        \
  OPCOV_OF_ONE(name, Name)                                                   \
  template <typename Format>                                                 \
  opcov::aicore::Float16<Format> h##name(opcov::aicore::Float16<Format> x) { \
    return name##f(x);                                                       \
  }

OPCOV_OF_HALF_TOO(floor, Floor)
OPCOV_OF_HALF_TOO(ceil, Ceil)
OPCOV_OF_HALF_TOO(trunc, Trunc)
OPCOV_OF_HALF_TOO(rint, Rint)
OPCOV_OF_HALF_TOO(sqrt, Sqrt)
OPCOV_OF_HALF_TOO(rsqrt, Rsqrt)
OPCOV_OF_HALF_TOO(exp, Exp)
OPCOV_OF_HALF_TOO(exp2, Exp2)
OPCOV_OF_HALF_TOO(exp10, Exp10)
OPCOV_OF_HALF_TOO(log, Log)
OPCOV_OF_HALF_TOO(log2, Log2)
OPCOV_OF_HALF_TOO(log10, Log10)
OPCOV_OF_HALF_TOO(sin, Sin)
OPCOV_OF_HALF_TOO(cos, Cos)
OPCOV_OF_HALF_TOO(tanh, Tanh)
OPCOV_OF_ONE(round, Round)
OPCOV_OF_ONE(cbrt, Cbrt)
OPCOV_OF_ONE(expm1, Expm1)
OPCOV_OF_ONE(log1p, Log1p)
OPCOV_OF_ONE(logb, Logb)
OPCOV_OF_ONE(tan, Tan)
OPCOV_OF_ONE(asin, Asin)
OPCOV_OF_ONE(acos, Acos)
OPCOV_OF_ONE(atan, Atan)
OPCOV_OF_ONE(sinh, Sinh)
OPCOV_OF_ONE(cosh, Cosh)
OPCOV_OF_ONE(asinh, Asinh)
OPCOV_OF_ONE(acosh, Acosh)
OPCOV_OF_ONE(atanh, Atanh)
OPCOV_OF_ONE(erf, Erf)
OPCOV_OF_ONE(erfc, Erfc)
OPCOV_OF_ONE(erfinv, Erfinv)
OPCOV_OF_ONE(lgamma, Lgamma)
OPCOV_OF_ONE(tgamma, Tgamma)
OPCOV_OF_ONE(normcdf, Normcdf)
OPCOV_OF_ONE(nearbyint, NearbyInt)
OPCOV_OF_TWO(pow, Pow)
OPCOV_OF_TWO(atan2, Atan2)
OPCOV_OF_TWO(hypot, Hypot)
OPCOV_OF_TWO(fdim, Fdim)
OPCOV_OF_TWO(fmod, Mod)
OPCOV_OF_TWO(remainder, Remainder)
OPCOV_OF_TWO(copysign, CopySign)
OPCOV_OF_TWO(nextafter, NextAfter)

extern "C" {
float fabsf(float) noexcept;
float fmaxf(float, float) noexcept;
float fminf(float, float) noexcept;
float fmaf(float, float, float) noexcept;
float ldexpf(float, int) noexcept;
long lroundf(float) noexcept;
long lrintf(float) noexcept;
long long llroundf(float) noexcept;
long long llrintf(float) noexcept;
// The machine would not see the stores of the C library's own.
inline void sincosf(float x, float* sine, float* cosine) noexcept {
  *sine = sinf(x);
  *cosine = cosf(x);
}
}
inline float fdividef(float x, float y) { return x / y; }

// Templates, so that the standard library's come first if a kernel includes them.
#define OPCOV_TEST(name, Name)                      \
  template <typename T, typename... None>           \
  bool name(T x, None...) {                         \
    return __builtin_##name(static_cast<float>(x)); \
  }                                                 \
  namespace AscendC::Simt {                         \
  template <typename T>                             \
  bool Name(T x) {                                  \
    return __builtin_##name(static_cast<float>(x)); \
  }                                                 \
  }
OPCOV_TEST(isnan, IsNan)
OPCOV_TEST(isinf, IsInf)
OPCOV_TEST(isfinite, IsFinite)
template <typename T, typename... None>
int signbit(T x, None...) {
  return __builtin_signbit(static_cast<float>(x)) != 0;
}

#define OPCOV_EXTREMES(T)                             \
  constexpr T max(T x, T y) { return x > y ? x : y; } \
  constexpr T min(T x, T y) { return x < y ? x : y; }
OPCOV_EXTREMES(short)
OPCOV_EXTREMES(unsigned short)
OPCOV_EXTREMES(int)
OPCOV_EXTREMES(unsigned)
OPCOV_EXTREMES(long)
OPCOV_EXTREMES(unsigned long)
OPCOV_EXTREMES(long long)
OPCOV_EXTREMES(unsigned long long)
inline float max(float x, float y) { return fmaxf(x, y); }
inline float min(float x, float y) { return fminf(x, y); }

#define OPCOV_ON_HALVES(name, Result, value)                                        \
  template <typename Format, typename T = opcov::aicore::Float16<Format>>           \
  Result name(opcov::aicore::Float16<Format> x, opcov::aicore::Float16<Format> y) { \
    return value;                                                                   \
  }
OPCOV_ON_HALVES(__hadd, T, x + y)
OPCOV_ON_HALVES(__hsub, T, x - y)
OPCOV_ON_HALVES(__hmul, T, x* y)
OPCOV_ON_HALVES(__hdiv, T, x / y)
OPCOV_ON_HALVES(__hmax, T, fmaxf(x, y))
OPCOV_ON_HALVES(__hmin, T, fminf(x, y))
template <typename Format>
bool __hisnan(opcov::aicore::Float16<Format> x) {
  return isnan(x);
}
template <typename Format>
opcov::aicore::Float16<Format> __habs(opcov::aicore::Float16<Format> x) {
  return fabsf(x);
}

inline int32_t __mulhi(int32_t x, int32_t y) { return int64_t{x} * y >> 32; }
// Upstream's CPU mode lacks the templates here, so gtests define their own, which then win.
template <typename = void>
uint32_t __umulhi(uint32_t x, uint32_t y) {
  return uint64_t{x} * y >> 32;
}
inline int64_t __mul64hi(int64_t x, int64_t y) { return __int128_t{x} * y >> 64; }
inline uint64_t __umul64hi(uint64_t x, uint64_t y) { return __uint128_t{x} * y >> 64; }
inline int64_t __mul_i32toi64(int32_t x, int32_t y) { return int64_t{x} * y; }
template <typename = void>
uint64_t __mul_i32toi64(uint32_t x, uint32_t y) {
  return uint64_t{x} * y;
}
template <typename T>
int32_t __popc(T x) {
  return __builtin_popcountll(std::make_unsigned_t<T>(x));
}
template <typename T>
int32_t __ffs(T x) {
  return __builtin_ffsll(x);
}
template <typename T>
int32_t __clz(T x) {
  return 8 * sizeof(T) - (x ? 64 - __builtin_clzll(std::make_unsigned_t<T>(x)) : 0);
}

namespace opcov::aicore {

template <typename T>
using TwiceAsWide = std::conditional_t<sizeof(T) == 4, uint64_t, __uint128_t>;

// Kernels prepare divisors that they never use, so a bad one matters only if a result needs it.
void DoubtDivisor(void* magic, size_t bytes);

}  // namespace opcov::aicore

namespace AscendC {

template <typename T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "it takes uint32_t or uint64_t");
  using Wide = opcov::aicore::TwiceAsWide<T>;
  constexpr int kBits = 8 * sizeof(T);
  if (divisor - 1 > T(-1) / 2) {
    T unknown = 0;
    opcov::aicore::DoubtDivisor(&unknown, sizeof(T));
    magic = unknown;
    shift = 0;
    return;
  }
  shift = kBits - __clz(T(divisor - 1));
  magic = (((Wide{1} << shift) - divisor) << kBits) / divisor + 1;
}

namespace Simt {

template <typename T>
T UintDiv(T dividend, T magic, T shift) {
  static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "it takes uint32_t or uint64_t");
  // As on a device, the sum wraps for a dividend whose top bit is set.
  return T(dividend + T(opcov::aicore::TwiceAsWide<T>{dividend} * magic >> 8 * sizeof(T))) >> shift;
}

template <typename T>
T MulHi(T x, T y) {
  static_assert(std::is_integral_v<T> && sizeof(T) == 4, "it takes int32_t or uint32_t");
  return int64_t{x} * y >> 32;
}
template <typename T>
T Abs(T x) {
  if constexpr (std::is_integral_v<T>) {
    return x < 0 ? -x : x;
  } else {
    return fabsf(x);
  }
}
template <typename T>
T Max(T x, T y) {
  return ::max(x, y);
}
template <typename T>
T Min(T x, T y) {
  return ::min(x, y);
}
template <typename T>
T Fma(T x, T y, T z) {
  if constexpr (std::is_integral_v<T>) {
    return x * y + z;
  } else {
    return fmaf(x, y, z);
  }
}
template <typename T>
void Sincos(T x, T& sine, T& cosine) {
  sine = Sin(x);
  cosine = Cos(x);
}
template <typename T>
int32_t Popc(T x) {
  return __popc(x);
}
template <typename T>
int32_t Ffs(T x) {
  return __ffs(x);
}
template <typename T>
int32_t Clz(T x) {
  return __clz(x);
}

}  // namespace Simt
}  // namespace AscendC
