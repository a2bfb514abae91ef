// Floats of 8 and 4 bits have so few values that a table of them does all the work.
#include "library/small_floats.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "opcov/machine.h"

namespace opcov::aicore {
namespace {

float Ordinary(int code, int fractionBits, int bias) {
  const int exponent = code >> fractionBits, fraction = code & ((1 << fractionBits) - 1);
  return std::ldexp(fraction + (exponent ? 1 << fractionBits : 0),
                    std::max(exponent, 1) - bias - fractionBits);
}

// A prefix says how many bits the exponent has. That has a sign, and a leading 1 that is left out.
float HiFloat(int code) {
  if (code < 8) return code ? std::ldexp(1, code - 23) : 0;
  if (code < 16) return 1 + (code & 7) / 8.0f;
  const int exponentBits = code < 32 ? 1 : code / 32 + 1,
            fractionBits = std::min(5 - exponentBits, 3);
  const int top = 1 << (exponentBits - 1), field = code >> fractionBits;
  const int exponent = top | (field & (top - 1));
  const int one = 1 << fractionBits;
  return std::ldexp(one + (code & (one - 1)), (field & top ? -exponent : exponent) - fractionBits);
}

// As if no code stood for an infinity or NaN.
float SizeOf(Type type, int code) {
  switch (type) {
    case Type::kHiFloat8:
      return HiFloat(code);
    case Type::kFloat8E4M3:
      return Ordinary(code, 3, 7);
    case Type::kFloat8E5M2:
      return Ordinary(code, 2, 15);
    case Type::kFloat4E2M1:
      return Ordinary(code, 1, 1);
    default:
      return Ordinary(code, 2, 1);
  }
}

struct Format {
  Format(Type type, int beyond, int nan)
      : signBit(1 << (BitsOf(type) - 1)), overflow(beyond), notANumber(nan) {
    for (int code = 0; code < signBit; ++code) {
      const float size = SizeOf(type, code), limit = SizeOf(type, overflow);
      if (size <= limit) ladder.emplace_back(size, code);
      const bool special = signBit > 8 && size >= limit;
      values[code] = !special ? size : code == overflow && code != notANumber ? INFINITY : NAN;
      values[signBit | code] = -values[code];
    }
    if (notANumber == signBit) values[notANumber] = NAN;
    std::sort(ladder.begin(), ladder.end());
  }

  uint8_t Encode(float value, Rounding rounding) const {
    if (std::isnan(value)) return notANumber;
    const float size = std::min(std::abs(value), ladder.back().first);
    const auto above = std::lower_bound(ladder.begin(), ladder.end(), std::pair(size, 0));
    const auto below = above->first == size ? above : above - 1;
    const float down = size - below->first, up = above->first - size;
    bool grows = up < down || (up == down && (rounding == Rounding::kRound || below->second & 1));
    if (rounding == Rounding::kFloor || rounding == Rounding::kCeil)
      grows = (value > 0) == (rounding == Rounding::kCeil);
    if (rounding == Rounding::kTrunc) grows = false;
    const int code = (grows ? above : below)->second;
    // HiFloat8's NaN takes the place of -0.
    return std::signbit(value) && (code || notANumber != signBit) ? signBit | code : code;
  }

  const int signBit, overflow, notANumber;
  float values[256];
  // Sizes with their codes, up to that of an overflow.
  std::vector<std::pair<float, int>> ladder;
};

const Format& FormatOf(Type type) {
  // In the order of Type. Floats of 4 bits saturate, and make NaN 0.
  static const Format formats[] = {{Type::kHiFloat8, 0x6F, 0x80},
                                   {Type::kFloat8E4M3, 0x7F, 0x7F},
                                   {Type::kFloat8E5M2, 0x7C, 0x7F},
                                   {Type::kFloat4E2M1, 7, 0},
                                   {Type::kFloat4E1M2, 7, 0}};
  return formats[int(type) - int(Type::kHiFloat8)];
}

}  // namespace

void WidenSmallFloats(Type from, size_t count, float* out, const uint8_t* in) {
  for (size_t i = 0; i < count; ++i) {
    if (from == Type::kFloat8E8M0) {
      out[i] = in[i] == 0xFF ? NAN : std::ldexp(1.0f, in[i] - 127);
    } else {
      out[i] = FormatOf(from).values[BitsOf(from) == 8 ? in[i] : in[i / 2] >> i % 2 * 4 & 15];
    }
  }
}

void NarrowToSmallFloats(Type to, Rounding rounding, size_t count, uint8_t* out, const float* in) {
  if (rounding == Rounding::kHybrid) Lack("CAST_HYBRID");
  for (size_t i = 0; i < count; ++i) {
    if (to == Type::kFloat8E8M0) {
      out[i] = (BitCast<uint32_t>(in[i]) >> 23) - std::isinf(in[i]);
    } else if (const uint8_t code = FormatOf(to).Encode(in[i], rounding); BitsOf(to) == 8) {
      out[i] = code;
    } else {
      out[i / 2] = i % 2 ? out[i / 2] | code << 4 : code;
    }
  }
}

float LargestOf(Type type) {
  if (type == Type::kHalf) return BitCast<Half>(uint16_t{0x7BFF});
  if (type == Type::kBFloat16) return BitCast<BFloat16>(uint16_t{0x7F7F});
  if (type == Type::kFloat8E8M0) return 0x1p127f;
  return FormatOf(type).ladder.rbegin()[BitsOf(type) == 8].first;
}

}  // namespace opcov::aicore
