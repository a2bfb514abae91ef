// A thread's short vectors and its conversions.
#pragma once

#include "opcov/ascendc/casts.h"
#include "opcov/ascendc/numbers.h"

namespace opcov::aicore {

template <typename T, int count>
struct ShortVector;
template <typename T>
struct alignas(2 * sizeof(T)) ShortVector<T, 2> {
  T x, y;
};
template <typename T>
struct alignas(4 * sizeof(T)) ShortVector<T, 4> {
  T x, y, z, w;
};

void ConvertScalar(Type to, Type from, Rounding rounding, bool saturates, void* out,
                   const void* in);

template <typename To, typename From>
To Converted(From value, Rounding rounding, bool saturates = false) {
  To result;
  ConvertScalar(kTypeOf<To>, kTypeOf<From>, rounding, saturates, &result, &value);
  return result;
}

}  // namespace opcov::aicore

// The functions are templates so that a kernel pays only for those that it calls.
#define OPCOV_SHORT_VECTORS(name, T)                \
  using name##2 = opcov::aicore::ShortVector<T, 2>; \
  using name##4 = opcov::aicore::ShortVector<T, 4>; \
  template <typename Vector = name##2>              \
  Vector make_##name##2(T x, T y) {                 \
    return {x, y};                                  \
  }                                                 \
  template <typename Vector = name##4>              \
  Vector make_##name##4(T x, T y, T z, T w) {       \
    return {x, y, z, w};                            \
  }
OPCOV_SHORT_VECTORS(char, signed char)
OPCOV_SHORT_VECTORS(uchar, unsigned char)
OPCOV_SHORT_VECTORS(short, short)
OPCOV_SHORT_VECTORS(ushort, unsigned short)
OPCOV_SHORT_VECTORS(int, int)
OPCOV_SHORT_VECTORS(uint, unsigned)
OPCOV_SHORT_VECTORS(long, long)
OPCOV_SHORT_VECTORS(ulong, unsigned long)
OPCOV_SHORT_VECTORS(longlong, long long)
OPCOV_SHORT_VECTORS(ulonglong, unsigned long long)
OPCOV_SHORT_VECTORS(float, float)
using half2 = opcov::aicore::ShortVector<half, 2>;
using bfloat16x2_t = opcov::aicore::ShortVector<bfloat16_t, 2>;

inline half2 make_half2(half x, half y) { return {x, y}; }
inline bfloat16x2_t make_bfloat162(bfloat16_t x, bfloat16_t y) { return {x, y}; }
inline half __float2half(float value) { return value; }
inline bfloat16_t __float2bfloat16(float value) { return value; }
inline float __half2float(half value) { return value; }
inline float __bfloat162float(bfloat16_t value) { return value; }

#define OPCOV_CONVERSION(name, From, To, rounding, saturates)                                     \
  template <typename Result = To>                                                                 \
  Result name(From value) {                                                                       \
    return opcov::aicore::Converted<Result>(value, opcov::aicore::Rounding::rounding, saturates); \
  }
#define OPCOV_ROUNDINGS(name, suffix, From, To, saturates)         \
  OPCOV_CONVERSION(name##_rn##suffix, From, To, kRint, saturates)  \
  OPCOV_CONVERSION(name##_rz##suffix, From, To, kTrunc, saturates) \
  OPCOV_CONVERSION(name##_rd##suffix, From, To, kFloor, saturates) \
  OPCOV_CONVERSION(name##_ru##suffix, From, To, kCeil, saturates)  \
  OPCOV_CONVERSION(name##_rna##suffix, From, To, kRound, saturates)
#define OPCOV_BOTH_WAYS(a, A, b, B)           \
  OPCOV_ROUNDINGS(__##a##2##b, , A, B, false) \
  OPCOV_ROUNDINGS(__##b##2##a, , B, A, false)
#define OPCOV_CONVERSIONS(name, T)                  \
  OPCOV_ROUNDINGS(__##name##2##name, , T, T, false) \
  OPCOV_BOTH_WAYS(name, T, int, int)                \
  OPCOV_BOTH_WAYS(name, T, uint, unsigned)          \
  OPCOV_BOTH_WAYS(name, T, ll, long long)           \
  OPCOV_BOTH_WAYS(name, T, ull, unsigned long long)
OPCOV_CONVERSIONS(float, float)
OPCOV_CONVERSIONS(half, half)
OPCOV_CONVERSIONS(bfloat16, bfloat16_t)
OPCOV_BOTH_WAYS(half, half, bfloat16, bfloat16_t)
OPCOV_ROUNDINGS(__float2half, , float, half, false)
OPCOV_ROUNDINGS(__float2half, _sat, float, half, true)
OPCOV_CONVERSION(__float2half_ro, float, half, kOdd, false)
OPCOV_ROUNDINGS(__float2bfloat16, , float, bfloat16_t, false)
OPCOV_ROUNDINGS(__float2bfloat16, _sat, float, bfloat16_t, true)

#define OPCOV_SAME_BITS(name, From, To) \
  inline To name(From value) { return __builtin_bit_cast(To, value); }
OPCOV_SAME_BITS(__int_as_float, int, float)
OPCOV_SAME_BITS(__uint_as_float, unsigned, float)
OPCOV_SAME_BITS(__float_as_int, float, int)
OPCOV_SAME_BITS(__float_as_uint, float, unsigned)
OPCOV_SAME_BITS(__ushort_as_half, uint16_t, half)
OPCOV_SAME_BITS(__ushort_as_bfloat16, uint16_t, bfloat16_t)

namespace AscendC::Simt {

enum class SatMode { NO_SAT, SAT };

template <typename T, typename U, RoundMode mode, SatMode saturation = SatMode::NO_SAT>
T Cast(U value) {
  using namespace opcov::aicore;
  return Converted<T>(value, Rounding(mode), saturation == SatMode::SAT);
}

}  // namespace AscendC::Simt
