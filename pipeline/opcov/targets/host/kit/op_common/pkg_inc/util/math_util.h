// Integer rounding for tiling. A zero divisor gives the dividend, as it does in the toolkit.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace Ops::Base {

template <typename T>
T FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}

template <typename T>
T CeilDiv(T value, T divisor) {
  if (divisor == 0 || value == 0) return value;
  const T whole = value / divisor;
  const bool roundedDown =
      value % divisor != 0 && (std::is_unsigned_v<T> || (value ^ divisor) >= 0);
  return roundedDown ? whole + 1 : whole;
}

template <typename T>
T FloorAlign(T value, T unit) {
  return unit == 0 ? 0 : value / unit * unit;
}

// Saturates where the product would overflow.
template <typename T>
T CeilAlign(T value, T unit) {
  if (unit == 0) return 0;
  constexpr T kLargest = std::numeric_limits<T>::max();
  const T units = CeilDiv(value, unit);
  return units > kLargest / unit ? kLargest : units * unit;
}

template <typename T>
bool IsFloatEqual(T first, T second) {
  if (std::isnan(first) || std::isnan(second)) return false;
  // opbase compares only the signs as soon as one side is infinite.
  if (std::isinf(first) || std::isinf(second)) return std::signbit(first) == std::signbit(second);
  return std::fabs(first - second) <= std::numeric_limits<T>::epsilon();
}

// The largest power of two that is not above `value`; 1 for 0.
uint64_t LastPow2(uint64_t value);

struct SplitResult {
  int32_t splitCount = 0;
  int64_t splitFactor = 0;
  int64_t splitTailFactor = 0;
};

// Both are false unless the two numbers are positive.
bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& split);
bool SplitIntoEqualByFactor(int64_t length, int32_t partLength, SplitResult& split);

}  // namespace Ops::Base
