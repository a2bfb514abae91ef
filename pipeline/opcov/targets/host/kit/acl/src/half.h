// The two 16-bit float formats. Every conversion rounds once, to nearest with ties to even.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace opcov::host {

template <typename To, typename From>
To BitCast(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}

template <int kFractionBits>
struct Float16Bits {
  static constexpr int kBias = (1 << (14 - kFractionBits)) - 1;
  static constexpr int kDropped = 52 - kFractionBits;
  static constexpr uint64_t kInfinity = 0x7FFF >> kFractionBits << kFractionBits;
  static constexpr uint64_t kSmallestNormal = 1 << kFractionBits;
  // The difference between the exponent fields of a double and of this format.
  static constexpr uint64_t kRebias = uint64_t{1023 - kBias} << 52;

  // The spacing of the subnormals.
  static double Tiny() { return BitCast<double>(uint64_t{1024 - kBias - kFractionBits} << 52); }

  static Float16Bits From(double value) {
    const uint64_t raw = BitCast<uint64_t>(value);
    const uint64_t sign = raw >> 63 << 15;
    const uint64_t magnitude = raw << 1 >> 1;
    uint64_t rounded;
    if (std::isnan(value)) {
      rounded = kInfinity | kSmallestNormal >> 1;
    } else if (magnitude < kRebias + (uint64_t{1} << 52)) {
      // Adding 2^52 leaves the nearest whole number of steps in the low bits.
      rounded = BitCast<uint64_t>(std::fabs(value) / Tiny() + 0x1p52) & 0xFFFF;
    } else {
      const uint64_t halfStep = (uint64_t{1} << (kDropped - 1)) - 1 + (magnitude >> kDropped & 1);
      rounded = (magnitude - kRebias + halfStep) >> kDropped;
      if (rounded > kInfinity) rounded = kInfinity;
    }
    return {static_cast<uint16_t>(sign | rounded)};
  }

  double Value() const {
    const uint64_t magnitude = bits & 0x7FFF;
    double value = BitCast<double>((magnitude << kDropped) + kRebias);
    if (magnitude < kSmallestNormal) value = static_cast<int>(magnitude) * Tiny();
    if (magnitude >= kInfinity) value = magnitude == kInfinity ? INFINITY : NAN;
    return BitCast<double>(BitCast<uint64_t>(value) | uint64_t{bits} >> 15 << 63);
  }

  uint16_t bits;
};

using Half = Float16Bits<10>;
using BrainHalf = Float16Bits<7>;

}  // namespace opcov::host
