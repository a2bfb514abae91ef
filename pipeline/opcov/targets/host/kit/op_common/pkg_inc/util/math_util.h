// Integer rounding for tiling. A zero divisor gives the dividend, as it does in the toolkit.
#pragma once

#include <algorithm>
#include <cmath>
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

}  // namespace Ops::Base
