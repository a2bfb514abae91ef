// The element types, and each rule on elements. The classic, register and SIMT forms share them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace opcov::aicore {

template <typename To, typename From>
constexpr To BitCast(From value) {
  return __builtin_bit_cast(To, value);
}

// These round to nearest, ties to even. They only select, so that loops over them vectorise.
struct HalfFormat {
  static constexpr float Widen(uint16_t bits) {
    const uint32_t magnitude = (bits & 0x7FFFu) << 13;
    const uint32_t scaled = BitCast<uint32_t>(BitCast<float>(magnitude + (112u << 23)));
    const uint32_t tiny = BitCast<uint32_t>(BitCast<float>(magnitude + (113u << 23)) - 0x1p-14f);
    const uint32_t isTiny = -uint32_t(magnitude < 0x00800000u);
    const uint32_t special = -uint32_t(magnitude >= 0x0F800000u) & 0x7F800000u;
    return BitCast<float>((tiny & isTiny) | (scaled & ~isTiny) | special | (bits & 0x8000u) << 16);
  }
  static constexpr uint16_t Narrow(float value) {
    const uint32_t bits = BitCast<uint32_t>(value);
    const int32_t magnitude = bits & 0x7FFFFFFF;
    const uint32_t isTiny = -uint32_t(magnitude < 0x38800000);
    const uint32_t isHuge = -uint32_t(magnitude >= 0x47800000);
    // Adding a half leaves a subnormal's bits, rounded, at the end of the fraction.
    const uint32_t tiny = BitCast<uint32_t>(BitCast<float>(magnitude & isTiny) + 0.5f) & 0xFFFF;
    const uint32_t normal = (magnitude - (112u << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    const uint32_t huge = 0x7C00 | uint32_t(magnitude > 0x7F800000) << 9;
    return (tiny & isTiny) | (huge & isHuge) | (normal & ~(isTiny | isHuge)) |
           (bits >> 16 & 0x8000);
  }
};

struct BFloat16Format {
  static constexpr float Widen(uint16_t bits) { return BitCast<float>(uint32_t{bits} << 16); }
  static constexpr uint16_t Narrow(float value) {
    const uint32_t bits = BitCast<uint32_t>(value);
    const uint32_t isNan = -uint32_t(int32_t(bits & 0x7FFFFFFF) > 0x7F800000);
    return (((bits + 0x7FFF + (bits >> 16 & 1)) & ~isNan) | ((bits | 0x400000) & isNan)) >> 16;
  }
};

// The same two, compiled with the library. A kernel's own unoptimised copies would be slow.
float Widened(HalfFormat, uint16_t bits);
float Widened(BFloat16Format, uint16_t bits);
uint16_t Narrowed(HalfFormat, float value);
uint16_t Narrowed(BFloat16Format, float value);
#ifdef __OPTIMIZE__
#define OPCOV_INLINES true
#else
#define OPCOV_INLINES __builtin_is_constant_evaluated()
#endif

// A class, since g++ 11 has no 16-bit floats. Arithmetic on it is done in float.
template <typename Format>
struct Float16 {
  uint16_t bits;

  Float16() = default;
  template <typename T,
            typename = std::enable_if_t<std::is_convertible_v<T, float> || std::is_enum_v<T>>>
  constexpr Float16(T value)
      : bits(OPCOV_INLINES ? Format::Narrow(static_cast<float>(value))
                           : Narrowed(Format{}, static_cast<float>(value))) {}
  constexpr operator float() const {
    return OPCOV_INLINES ? Format::Widen(bits) : Widened(Format{}, bits);
  }

  // SIMT functions often write through volatile pointers. Templates keep the class trivial.
  template <typename = void>
  Float16(const volatile Float16& other) : bits(other.bits) {}
  operator float() const volatile { return Widened(Format{}, bits); }
  template <typename = void>
  Float16& operator=(const volatile Float16& other) {
    bits = other.bits;
    return *this;
  }
  template <typename = void>
  void operator=(Float16 other) volatile {
    bits = other.bits;
  }
  void operator+=(float other) volatile { *this = Float16(float(*this) + other); }

  constexpr Float16 operator-() const { return BitCast<Float16>(uint16_t(bits ^ 0x8000)); }
  constexpr Float16& operator+=(float other) { return *this = float(*this) + other; }
  constexpr Float16& operator-=(float other) { return *this = float(*this) - other; }
  constexpr Float16& operator*=(float other) { return *this = float(*this) * other; }
  constexpr Float16& operator/=(float other) { return *this = float(*this) / other; }
};

using Half = Float16<HalfFormat>;
using BFloat16 = Float16<BFloat16Format>;

// Two to a byte, the first in the low bits.
struct Int4 {
  uint8_t storage;
};

enum class Type : uint8_t {
  kBool,
  kInt4,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kHalf,
  kBFloat16,
  kFloat,
  kDouble,
  // Types that can only be moved, by their size.
  kB8,
  kB16,
  kB32,
  kB64,
  // Only the 950 has the rest. Floats of up to 8 bits can only be cast.
  kHiFloat8,
  kFloat8E4M3,
  kFloat8E5M2,
  kFloat4E2M1,
  kFloat4E1M2,
  kFloat8E8M0,
  kComplex32,
  kComplex64,
};

template <typename T>
constexpr Type FindType() {
  constexpr int size = __builtin_ctz(sizeof(T));
  if (std::is_same_v<T, bool>) return Type::kBool;
  if (std::is_same_v<T, Int4>) return Type::kInt4;
  if (std::is_same_v<T, Half>) return Type::kHalf;
  if (std::is_same_v<T, BFloat16>) return Type::kBFloat16;
  if (std::is_same_v<T, float>) return Type::kFloat;
  if (std::is_same_v<T, double>) return Type::kDouble;
  if (std::is_integral_v<T>) return Type(int(Type::kInt8) + 2 * size + std::is_unsigned_v<T>);
  return Type(int(Type::kB8) + size);
}

template <typename T>
constexpr Type kTypeOf = FindType<std::remove_cv_t<T>>();

template <typename... Enums>
constexpr uint32_t SetOf(Enums... members) {
  return ((1u << int(members)) | ...);
}

constexpr bool IsInteger(Type type) { return type <= Type::kUint64; }
constexpr bool IsComplex(Type type) { return type >= Type::kComplex32; }
constexpr Type PartOf(Type complex) {
  return complex == Type::kComplex32 ? Type::kHalf : Type::kFloat;
}

size_t BitsOf(Type type);
const char* NameOf(Type type);
inline size_t BytesOf(Type type, size_t count) { return (BitsOf(type) * count + 7) / 8; }

enum class Op : uint8_t {
  kCopy,
  kNot,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kAbs,
  kNeg,
  kRelu,
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAddRelu,
  kSubRelu,
  kLeakyRelu,
  kMulAdd,       // a * b + c
  kFusedMulAdd,  // The same, rounded once.
  kMulAddRelu,
  kExp,
  kLn,
  kSqrt,
  kRsqrt,
  kReciprocal,
  kShiftRightRounded,
  kFloor,
  kCeil,
  kRint,
  kTrunc,
  kFrac,
  kSign,
  kPow,
  kFmod,
  kHypot,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kAsinh,
  kAcosh,
  kAtanh,
  kLog2,
  kLog10,
  kErf,
  kErfc,
  kLgamma,
  kDigamma,
  kSigmoid,
  kSwish,  // a * sigmoid(a * b)
  kGelu,   // Its approximation by tanh.
};

// `out` may be one of the operands. Those that `op` does not take may be null.
void Apply(Op op, Type type, size_t count, void* out, const void* a, const void* b = nullptr,
           const void* c = nullptr);

// In the order of Ascend C's CMPMODE.
enum class Relation : uint8_t { kLess, kGreater, kEqual, kAtMost, kAtLeast, kUnequal };

void Relate(Relation relation, Type type, size_t count, bool* out, const void* a, const void* b);

// In the order of Ascend C's RoundMode.
enum class Rounding : uint8_t { kNone, kRint, kFloor, kCeil, kRound, kTrunc, kOdd, kHybrid };

// Usually integers saturate and floats become infinite. `kWrap` is for the first, which then keep
// their low bits, and `kSaturate` for the second.
enum class Overflow : uint8_t { kUsual, kWrap, kSaturate };

// As an integer or when saturated, NaN becomes 0. Between equal float types it rounds to whole
// numbers.
void Convert(Type to, Type from, Rounding rounding, size_t count, void* out, const void* in,
             Overflow overflow = Overflow::kUsual);

void Fill(void* out, const void* value, size_t valueBytes, size_t count);

}  // namespace opcov::aicore
