// The two 16-bit float types of the API layer.
#pragma once

#include <math.h>

#include <algorithm>
#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>

namespace op {

using complex64 = std::complex<float>;
using complex128 = std::complex<double>;

// Operators use these as axis numbers.
constexpr uint16_t DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4, DIM_5 = 5, DIM_6 = 6,
                   DIM_7 = 7, DIM_8 = 8;

struct fp16_t {
  fp16_t() = default;
  // A uint16_t is taken as bits, and any other number by its value.
  constexpr fp16_t(uint16_t bits) : val(bits) {}
  template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, double>>>
  fp16_t(T number) : val(Round(number)) {}

  operator float() const;
  float toFloat() const { return *this; }
  double toDouble() const { return *this; }
  fp16_t operator+=(fp16_t other) { return *this = toDouble() + other.toDouble(); }
  fp16_t operator-=(fp16_t other) { return *this = toDouble() - other.toDouble(); }
  fp16_t operator*=(fp16_t other) { return *this = toDouble() * other.toDouble(); }
  fp16_t operator/=(fp16_t other) { return *this = toDouble() / other.toDouble(); }

  uint16_t val = 0;

 private:
  static uint16_t Round(double number);
};

struct bfloat16 {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  bfloat16() = default;
  constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
  // It takes scoped enumerations too, and sources print those by way of it.
  template <typename T, typename = decltype(static_cast<float>(std::declval<T>()))>
  bfloat16(T number) : value(Round(static_cast<float>(number))) {}

  operator float() const {
    const uint32_t bits = uint32_t{value} << 16;
    float result;
    std::memcpy(&result, &bits, sizeof result);
    return result;
  }

  uint16_t value = 0;

 private:
  __attribute__((const)) static uint16_t Round(float number) noexcept;
};

inline std::ostream& operator<<(std::ostream& stream, const bfloat16& number) {
  return stream << static_cast<float>(number);
}

}  // namespace op
