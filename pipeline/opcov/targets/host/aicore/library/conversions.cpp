// Conversions between element types, in every rounding mode.
#include <cmath>
#include <limits>

#include "library/dispatch.h"
#include "library/small_floats.h"

namespace opcov::aicore {
namespace {

// It holds every element of every type, int64_t included.
using Exact = long double;

template <typename T>
T RoundToWhole(T value, Rounding rounding) {
  // From here on all are whole. Below it, adding it rounds to nearest, ties to even.
  constexpr T kWhole = T(uint64_t{1} << std::min(std::numeric_limits<T>::digits - 1, 63)) *
                       T(uint64_t{1} << std::max(std::numeric_limits<T>::digits - 64, 0));
  const T size = std::abs(value), nearest = size + kWhole - kWhole;
  if (!(size < kWhole)) return value;
  const T below = nearest - (nearest > size), above = nearest + (nearest < size);
  T whole = nearest;
  if (rounding == Rounding::kFloor) whole = value < 0 ? above : below;
  if (rounding == Rounding::kCeil) whole = value < 0 ? below : above;
  if (rounding == Rounding::kRound) whole = size - below < T(0.5) ? below : above;
  if (rounding == Rounding::kTrunc) whole = below;
  if (rounding == Rounding::kOdd) whole = std::fmod(below, 2) == 0 ? above : below;
  return std::copysign(whole, value);
}

// It picks one of the two values of `To` that lie around `value`, whose bits are neighbours.
template <typename To, typename Wide>
To RoundToFloat(Wide value, Rounding rounding) {
  using Bits = std::conditional_t<sizeof(To) == 2, uint16_t,
                                  std::conditional_t<sizeof(To) == 4, uint32_t, uint64_t>>;
  const auto sizeOf = [](Bits bits) { return std::abs(Wide(BitCast<To>(bits))); };
  const Bits close = BitCast<Bits>(To(value));
  const Wide size = std::abs(value);
  const Bits below = close - (sizeOf(close) > size), above = close + (sizeOf(close) < size);
  const Wide down = size - sizeOf(below), up = sizeOf(above) - size;
  const Bits tie = (rounding == Rounding::kRound) | (below & 1) ? above : below;
  Bits chosen = sizeOf(close) == INFINITY ? close : down < up ? below : down > up ? above : tie;
  if (rounding == Rounding::kFloor) chosen = value < 0 ? above : below;
  if (rounding == Rounding::kCeil) chosen = value < 0 ? below : above;
  if (rounding == Rounding::kTrunc) chosen = below;
  if (rounding == Rounding::kOdd) chosen = below & 1 ? below : above;
  return BitCast<To>(chosen);
}

template <typename To, typename From>
To Saturate(From value) {
  using Limits = std::numeric_limits<To>;
  if (value <= From(Limits::min())) return Limits::min();
  if (value >= From(Limits::max())) return Limits::max();
  return value == value ? To(value) : 0;
}

template <typename To, typename From>
To Wrap(From whole) {
  if (!std::isfinite(whole)) return Saturate<To>(whole);
  const From size = std::abs(whole);
  const uint64_t bits = size < From(0x1p64) ? size : std::fmod(size, From(0x1p64));
  return whole < 0 ? -bits : bits;
}

template <typename To, typename From, typename Rule>
void Map(size_t count, void* out, const void* in, Rule rule) {
  for (size_t i = 0; i < count; ++i)
    static_cast<To*>(out)[i] = rule(static_cast<const From*>(in)[i]);
}

// `Wide` holds the source's values exactly.
template <typename Wide>
void ConvertWide(Type to, Rounding rounding, bool toWhole, size_t count, void* out, Wide* in,
                 Overflow overflow) {
  if (overflow == Overflow::kSaturate) {
    const Wide largest = LargestOf(to);
    for (size_t i = 0; i < count; ++i)
      in[i] = in[i] == in[i] ? std::clamp(in[i], -largest, largest) : 0;
  }
  if constexpr (std::is_same_v<Wide, float>) {
    if (IsSmallFloat(to))
      return NarrowToSmallFloats(to, rounding, count, static_cast<uint8_t*>(out), in);
  }
  const bool nearest = rounding == Rounding::kNone || rounding == Rounding::kRint;
  ForType(to, [&](auto element) {
    using To = decltype(element);
    const auto map = [&](auto rule) { Map<To, Wide>(count, out, in, rule); };
    if constexpr (std::is_integral_v<To>) {
      if (overflow == Overflow::kWrap)
        return map([=](Wide value) { return Wrap<To>(RoundToWhole(value, rounding)); });
      map([=](Wide value) { return Saturate<To>(RoundToWhole(value, rounding)); });
    } else if (toWhole) {
      map([=](Wide value) { return To(RoundToWhole(value, rounding)); });
    } else if (sizeof(To) >= sizeof(Wide) || (nearest && (!kIsFloat16<To> || sizeof(Wide) == 4))) {
      map([](Wide value) { return To(value); });
    } else {
      map([=](Wide value) { return RoundToFloat<To>(value, rounding); });
    }
  });
}

void FromInt4(Type to, Rounding rounding, size_t count, void* out, const uint8_t* in) {
  InPieces(count, [&](size_t first, size_t size) {
    int8_t bytes[kPiece];
    for (size_t i = 0; i < size; ++i)
      bytes[i] = int8_t(in[(first + i) / 2] << (i % 2 ? 0 : 4)) >> 4;
    Convert(to, Type::kInt8, rounding, size, static_cast<char*>(out) + BytesOf(to, first), bytes);
  });
}

void ToInt4(Type from, Rounding rounding, size_t count, uint8_t* out, const char* in,
            Overflow overflow) {
  InPieces(count, [&](size_t first, size_t size) {
    int8_t bytes[kPiece]{};
    Convert(Type::kInt8, from, rounding, size, bytes, in + BytesOf(from, first), overflow);
    const auto nibble = [&](size_t i) {
      return (overflow == Overflow::kWrap ? bytes[i] : std::clamp<int>(bytes[i], -8, 7)) & 15;
    };
    for (size_t i = 0; i < size; i += 2) out[(first + i) / 2] = nibble(i) | nibble(i + 1) << 4;
  });
}

}  // namespace

float Widened(HalfFormat format, uint16_t bits) { return format.Widen(bits); }
float Widened(BFloat16Format format, uint16_t bits) { return format.Widen(bits); }
uint16_t Narrowed(HalfFormat format, float value) { return format.Narrow(value); }
uint16_t Narrowed(BFloat16Format format, float value) { return format.Narrow(value); }

void Convert(Type to, Type from, Rounding rounding, size_t count, void* out, const void* in,
             Overflow overflow) {
  if (IsComplex(to) && IsComplex(from))
    return Convert(PartOf(to), PartOf(from), to == from ? Rounding::kNone : rounding, 2 * count,
                   out, in);
  if (IsSmallFloat(from)) {
    return InPieces(count, [&](size_t first, size_t size) {
      float wide[kPiece];
      WidenSmallFloats(from, size, wide, static_cast<const uint8_t*>(in) + BytesOf(from, first));
      ConvertWide(to, rounding, false, size, static_cast<char*>(out) + BytesOf(to, first), wide,
                  overflow);
    });
  }
  if (from == Type::kInt4)
    return FromInt4(to, rounding, count, out, static_cast<const uint8_t*>(in));
  if (to == Type::kInt4)
    return ToInt4(from, rounding, count, static_cast<uint8_t*>(out), static_cast<const char*>(in),
                  overflow);
  ForType(from, [&](auto element) {
    using From = decltype(element);
    constexpr bool kFitsFloat = sizeof(From) <= 2 || std::is_same_v<From, float>;
    constexpr bool kFitsDouble = sizeof(From) == 4 || std::is_same_v<From, double>;
    using Wide =
        std::conditional_t<kFitsFloat, float, std::conditional_t<kFitsDouble, double, Exact>>;
    InPieces(count, [&](size_t first, size_t size) {
      Wide wide[kPiece];
      Map<Wide, From>(size, wide, static_cast<const From*>(in) + first,
                      [](From value) { return value; });
      ConvertWide(to, rounding, to == from && rounding != Rounding::kNone, size,
                  static_cast<char*>(out) + BytesOf(to, first), wide, overflow);
    });
  });
}

}  // namespace opcov::aicore
