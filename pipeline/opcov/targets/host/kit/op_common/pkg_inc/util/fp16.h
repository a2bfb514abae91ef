// The two 16-bit floats, for scalars that tiling passes to a kernel. Arithmetic goes through float.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace Ops::Base {

struct fp16_t {
  fp16_t() = default;
  // As in opbase, a uint16_t gives the bits and every other number its value.
  fp16_t(const uint16_t& bits) : val(bits) {}
  template <typename Number>
  fp16_t(const Number& number) : val(Round(static_cast<double>(number))) {}
  template <typename Number>
  fp16_t& operator=(const Number& number) {
    val = Round(static_cast<double>(number));
    return *this;
  }

  operator float() const;
  float toFloat() const { return *this; }

  uint16_t val = 0;

 private:
  static uint16_t Round(double number);
};

struct bfloat16 {
  struct from_bits {};

  bfloat16() = default;
  bfloat16(uint16_t bits, from_bits) : value(bits) {}
  template <typename Number>
  bfloat16(const Number& number) : value(Round(static_cast<float>(number))) {}

  operator float() const;

  uint16_t value = 0;

 private:
  static uint16_t Round(float number);
};

}  // namespace Ops::Base
