// What Ascend C gives a kernel in place of the standard library.
#pragma once

#include <tuple>
#include <utility>

#include "opcov/ascendc/arithmetic.h"

namespace AscendC {

namespace Std {
using std::add_const, std::add_const_t, std::add_pointer, std::add_pointer_t, std::bool_constant;
using std::conditional, std::conditional_t, std::decay, std::decay_t, std::declval;
using std::enable_if, std::enable_if_t, std::false_type, std::forward, std::get;
using std::index_sequence, std::integral_constant, std::is_array, std::is_array_v;
using std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v;
using std::is_convertible, std::is_convertible_v, std::is_integral, std::is_integral_v;
using std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::is_same, std::is_same_v, std::is_void, std::is_void_v;
using std::make_index_sequence, std::make_tuple, std::move, std::remove_const, std::remove_const_t;
using std::remove_cv, std::remove_cv_t, std::remove_pointer, std::remove_pointer_t;
using std::remove_reference, std::remove_reference_t, std::tie, std::true_type;
using std::tuple, std::tuple_element, std::tuple_size, std::tuple_size_v;

template <typename T, typename U>
using IsSame = bool_constant<is_same_v<T, U>>;
template <typename T, typename... Others>
struct is_one_of : bool_constant<(is_same_v<T, Others> || ...)> {};
template <typename T, typename... Others>
constexpr bool is_one_of_v = is_one_of<T, Others...>::value;
template <typename T>
struct is_floating_point : is_one_of<remove_cv_t<T>, half, float, double, long double> {};
template <typename T>
constexpr bool is_floating_point_v = is_floating_point<T>::value;

template <typename T, typename U>
constexpr auto min(const T& a, const U& b) {
  return a < b ? a : b;
}
template <typename T, typename U>
constexpr auto max(const T& a, const U& b) {
  return a > b ? a : b;
}
template <typename T>
T abs(T value) {
  return value < 0 ? -value : value;
}
template <typename T>
T sqrt(T value) {
  return static_cast<T>(__builtin_sqrt(value));
}
}  // namespace Std

template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};
template <bool condition, typename T, typename U>
struct Conditional : std::conditional<condition, T, U> {};
template <typename...>
struct Tuple {};

template <typename T, typename... Types>
constexpr bool SupportType() {
  return Std::is_one_of_v<T, Types...>;
}
template <typename T, int... sizes>
constexpr bool SupportBytes() {
  return ((sizeof(T) == sizes) || ...);
}
template <auto value, auto... values>
constexpr bool SupportEnum() {
  return ((value == values) || ...);
}

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b ? (a + b - 1) / b : 0; }
// The matmul headers bring it. As a template, it gives way to a kernel's own.
template <typename = void>
constexpr uint16_t CeilDiv(uint16_t a, uint16_t b) {
  return DivCeil(a, b);
}

union NotNumUnion {
  float f;
  uint32_t i;
};

template <int bit>
int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(bit ? value : ~value);
}
template <int bit>
int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}
template <int bit>
int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(bit ? value : ~value) - 1;
}
template <int bit>
int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}
inline int64_t CountLeadingZero(uint64_t value) { return value ? __builtin_clzll(value) : 64; }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <typename T>
class NumericLimits {
  // For a float, by its bits as a half, a bfloat16_t and a float.
  static constexpr T Pick(uint16_t asHalf, uint16_t asBFloat16, uint32_t asFloat,
                          bool largest = false) {
    if constexpr (std::is_integral_v<T>) {
      const T lowest = std::is_signed_v<T> ? T(uint64_t{1} << (8 * sizeof(T) - 1)) : 0;
      return largest ? T(~lowest) : lowest;
    } else if constexpr (sizeof(T) == 2) {
      return opcov::aicore::BitCast<T>(std::is_same_v<T, half> ? asHalf : asBFloat16);
    } else {
      return opcov::aicore::BitCast<T>(asFloat);
    }
  }

 public:
#define OPCOV_LIMIT(name, ...)                            \
  static constexpr T name() { return Pick(__VA_ARGS__); } \
  static void name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, name(), count); }
  OPCOV_LIMIT(Max, 0x7BFF, 0x7F7F, 0x7F7FFFFF, true)
  OPCOV_LIMIT(Lowest, 0xFBFF, 0xFF7F, 0xFF7FFFFF)
  OPCOV_LIMIT(Min, 0x0400, 0x0080, 0x00800000)
  OPCOV_LIMIT(DeNormMin, 1, 1, 1)
  OPCOV_LIMIT(Infinity, 0x7C00, 0x7F80, F32_INF)
  OPCOV_LIMIT(NegativeInfinity, 0xFC00, 0xFF80, F32_NEG_INF)
  OPCOV_LIMIT(QuietNaN, 0x7E00, 0x7FC0, F32_NAN)
  OPCOV_LIMIT(SignalingNaN, 0x7D00, 0x7FA0, 0x7FA00000)
};

}  // namespace AscendC
