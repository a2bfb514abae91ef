// Arithmetic on arrays of elements. Integers wrap around, and NaN spreads.
#include <cmath>
#include <complex>
#include <cstring>

#include "library/dispatch.h"

namespace opcov::aicore {
namespace {

struct TypeFacts {
  const char* name;
  size_t bits;
};
constexpr TypeFacts kTypes[] = {
    {"bool", 8},       {"int4b_t", 4},      {"int8_t", 8},       {"uint8_t", 8},
    {"int16_t", 16},   {"uint16_t", 16},    {"int32_t", 32},     {"uint32_t", 32},
    {"int64_t", 64},   {"uint64_t", 64},    {"half", 16},        {"bfloat16_t", 16},
    {"float", 32},     {"double", 64},      {"b8", 8},           {"b16", 16},
    {"b32", 32},       {"b64", 64},         {"hifloat8_t", 8},   {"fp8_e4m3fn_t", 8},
    {"fp8_e5m2_t", 8}, {"fp4x2_e2m1_t", 4}, {"fp4x2_e1m2_t", 4}, {"fp8_e8m0_t", 8},
    {"complex32", 32}, {"complex64", 64}};

template <typename T>
struct Arrays {
  size_t count;
  T* out;
  const T *a, *b, *c;

  template <typename Rule>
  void Map(Rule rule) const {
    const auto [size, to, x, y, z] = *this;
#pragma GCC ivdep
    for (size_t i = 0; i < size; ++i) {
      if constexpr (std::is_invocable_v<Rule, T>) {
        to[i] = rule(x[i]);
      } else if constexpr (std::is_invocable_v<Rule, T, T>) {
        to[i] = rule(x[i], y[i]);
      } else {
        to[i] = rule(x[i], y[i], z[i]);
      }
    }
  }
};

template <typename T>
T Larger(T a, T b) {
  return (a > b) | (a != a) ? a : b;
}

template <typename T>
T Smaller(T a, T b) {
  return (a < b) | (a != a) ? a : b;
}

template <typename T>
void ApplyToIntegers(Op op, const Arrays<T>& arrays) {
  using Bits = std::make_unsigned_t<T>;
  constexpr Bits kWidth = 8 * sizeof(T);
  constexpr T kFill = std::is_signed_v<T> ? -1 : 0;
  switch (op) {
    case Op::kShiftLeft:
      return arrays.Map([](T a, T b) { return Bits(b) < kWidth ? T(Bits(a) << b) : T(0); });
    case Op::kShiftRight:
      return arrays.Map([](T a, T b) {
        return Bits(b) < kWidth ? T(a >> b) : a > 0 ? T(0) : T(a ? kFill : 0);
      });
    case Op::kShiftRightRounded:
      return arrays.Map([](T a, T b) {
        const auto shifted = [a](Bits by) { return T(a >> std::min<Bits>(by, kWidth - 1)); };
        return b == 0 ? a : T(shifted(b) + (shifted(b - 1) & 1));
      });
    case Op::kPow:
      return arrays.Map([](T a, T b) {
        uint64_t power = 1;
        for (uint64_t square = a, bits = b; bits; bits >>= 1, square *= square) {
          if (bits & 1) power *= square;
        }
        const bool fraction = b != 0 && !(b > 0) && a != 1 && a != T(-1);
        return fraction ? T(0) : T(power);
      });
    case Op::kFusedMulAdd:
      return arrays.Map([](T a, T b, T c) { return a * b + c; });
    case Op::kAbs:
      return arrays.Map([](T a) { return a > 0 ? a : T(-a); });
    case Op::kDiv:
      return arrays.Map([](T a, T b) { return b == 0 ? T(-1) : b == kFill ? T(-a) : T(a / b); });
    default:
      Lack("this operation on %s", NameOf(kTypeOf<T>));
  }
}

double Digamma(double x) {
  if (x == 0) return -1 / x;
  if (x < 0) return x == std::floor(x) ? NAN : Digamma(1 - x) - M_PI / std::tan(M_PI * x);
  double sum = 0;
  for (; x < 10; ++x) sum -= 1 / x;
  const double y = 1 / (x * x);
  return sum + std::log(x) - 0.5 / x - y * (1.0 / 12 - y * (1.0 / 120 - y * (1.0 / 252 - y / 240)));
}

template <typename T>
T Sigmoid(T a) {
  return 1 / (1 + std::exp(-a));
}

#define OPCOV_STANDARD(op, function) \
  case Op::op:                       \
    return arrays.Map([](T a) { return std::function(a); })

template <typename T>
void ApplyToFloats(Op op, const Arrays<T>& arrays) {
  switch (op) {
    case Op::kAbs:
      return arrays.Map([](T a) { return std::abs(a); });
    case Op::kDiv:
      return arrays.Map([](T a, T b) { return a / b; });
    case Op::kFusedMulAdd:
      return arrays.Map([](T a, T b, T c) { return std::fma(a, b, c); });
    case Op::kLeakyRelu:
      return arrays.Map([](T a, T b) { return a > 0 ? a : a * b; });
      OPCOV_STANDARD(kExp, exp);
      OPCOV_STANDARD(kLn, log);
      OPCOV_STANDARD(kSqrt, sqrt);
      OPCOV_STANDARD(kSin, sin);
      OPCOV_STANDARD(kCos, cos);
      OPCOV_STANDARD(kTan, tan);
      OPCOV_STANDARD(kAsin, asin);
      OPCOV_STANDARD(kAcos, acos);
      OPCOV_STANDARD(kAtan, atan);
      OPCOV_STANDARD(kSinh, sinh);
      OPCOV_STANDARD(kCosh, cosh);
      OPCOV_STANDARD(kTanh, tanh);
      OPCOV_STANDARD(kAsinh, asinh);
      OPCOV_STANDARD(kAcosh, acosh);
      OPCOV_STANDARD(kAtanh, atanh);
      OPCOV_STANDARD(kLog2, log2);
      OPCOV_STANDARD(kLog10, log10);
      OPCOV_STANDARD(kErf, erf);
      OPCOV_STANDARD(kErfc, erfc);
      OPCOV_STANDARD(kLgamma, lgamma);
      OPCOV_STANDARD(kFloor, floor);
      OPCOV_STANDARD(kCeil, ceil);
      OPCOV_STANDARD(kTrunc, trunc);
      OPCOV_STANDARD(kRint, rint);
    case Op::kFrac:
      return arrays.Map([](T a) { return a - std::trunc(a); });
    case Op::kPow:
      return arrays.Map([](T a, T b) { return std::pow(a, b); });
    case Op::kFmod:
      return arrays.Map([](T a, T b) { return std::fmod(a, b); });
    case Op::kHypot:
      return arrays.Map([](T a, T b) { return std::hypot(a, b); });
    case Op::kDigamma:
      return arrays.Map([](T a) { return Digamma(a); });
    case Op::kSigmoid:
      return arrays.Map([](T a) { return Sigmoid(a); });
    case Op::kSwish:
      return arrays.Map([](T a, T b) { return a * Sigmoid(a * b); });
    case Op::kGelu:
      return arrays.Map(
          [](T a) { return a * Sigmoid(T(M_2_SQRTPI * M_SQRT2) * (a + T(0.044715) * a * a * a)); });
    case Op::kRsqrt:
      return arrays.Map([](T a) { return 1 / std::sqrt(a); });
    case Op::kReciprocal:
      return arrays.Map([](T a) { return 1 / a; });
    default:
      Lack("this operation on %s", NameOf(kTypeOf<T>));
  }
}

template <typename T>
void ApplyToNumbers(Op op, const Arrays<T>& arrays) {
  switch (op) {
    case Op::kNeg:
      return arrays.Map([](T a) { return -a; });
    case Op::kSign:
      return arrays.Map([](T a) { return int{a > 0} - int{0 > a}; });
    case Op::kRelu:
      return arrays.Map([](T a) { return Larger<T>(a, 0); });
    case Op::kAdd:
      return arrays.Map([](T a, T b) { return a + b; });
    case Op::kSub:
      return arrays.Map([](T a, T b) { return a - b; });
    case Op::kMul:
      return arrays.Map([](T a, T b) { return a * b; });
    case Op::kMax:
      return arrays.Map([](T a, T b) { return Larger(a, b); });
    case Op::kMin:
      return arrays.Map([](T a, T b) { return Smaller(a, b); });
    case Op::kAddRelu:
      return arrays.Map([](T a, T b) { return Larger<T>(a + b, 0); });
    case Op::kSubRelu:
      return arrays.Map([](T a, T b) { return Larger<T>(a - b, 0); });
    case Op::kMulAdd:
      return arrays.Map([](T a, T b, T c) { return a * b + c; });
    case Op::kMulAddRelu:
      return arrays.Map([](T a, T b, T c) { return Larger<T>(a * b + c, 0); });
    default:
      break;
  }
  if constexpr (std::is_integral_v<T>) {
    ApplyToIntegers(op, arrays);
  } else {
    ApplyToFloats(op, arrays);
  }
}

void ApplyToBytes(Op op, const Arrays<uint8_t>& arrays) {
  if (op == Op::kCopy) std::memmove(arrays.out, arrays.a, arrays.count);
  if (op == Op::kNot) arrays.Map([](uint8_t a) { return ~a; });
  if (op == Op::kAnd) arrays.Map([](uint8_t a, uint8_t b) { return a & b; });
  if (op == Op::kOr) arrays.Map([](uint8_t a, uint8_t b) { return a | b; });
  if (op == Op::kXor) arrays.Map([](uint8_t a, uint8_t b) { return a ^ b; });
}

template <typename T>
void ApplyThroughFloat(Op op, const Arrays<T>& arrays) {
  InPieces(arrays.count, [&](size_t first, size_t count) {
    float wide[3][kPiece];
    const T* operands[] = {arrays.a, arrays.b, arrays.c};
    for (int i = 0; i < 3 && operands[i]; ++i)
      Convert(Type::kFloat, kTypeOf<T>, Rounding::kNone, count, wide[i], operands[i] + first);
    ApplyToNumbers<float>(op, {count, wide[0], wide[0], wide[1], wide[2]});
    Convert(kTypeOf<T>, Type::kFloat, Rounding::kRint, count, arrays.out + first, wide[0]);
  });
}

void ApplyToComplex(Op op, Type type, const Arrays<char>& arrays) {
  using T = std::complex<float>;
  InPieces(arrays.count, [&](size_t first, size_t count) {
    T a[kPiece], b[kPiece];
    const size_t offset = BytesOf(type, first);
    const Arrays<T> wide{count, a, a, b};
    if (op < Op::kAdd || op > Op::kDiv) Lack("this operation on %s", NameOf(type));
    Convert(Type::kComplex64, type, Rounding::kNone, count, a, arrays.a + offset);
    Convert(Type::kComplex64, type, Rounding::kNone, count, b, arrays.b + offset);
    if (op == Op::kAdd) wide.Map([](T x, T y) { return x + y; });
    if (op == Op::kSub) wide.Map([](T x, T y) { return x - y; });
    if (op == Op::kDiv) wide.Map([](T x, T y) { return x / y; });
    // The operator would try to recover infinities.
    if (op == Op::kMul)
      wide.Map([](T x, T y) { return x.real() * y + x.imag() * T(-y.imag(), y.real()); });
    Convert(type, Type::kComplex64, Rounding::kNone, count, arrays.out + offset, a);
  });
}

}  // namespace

size_t BitsOf(Type type) { return kTypes[int(type)].bits; }

const char* NameOf(Type type) { return kTypes[int(type)].name; }

void Apply(Op op, Type type, size_t count, void* out, const void* a, const void* b, const void* c) {
  const auto arraysOf = [&](auto element, size_t size) {
    using T = decltype(element);
    return Arrays<T>{size, static_cast<T*>(out), static_cast<const T*>(a), static_cast<const T*>(b),
                     static_cast<const T*>(c)};
  };
  if (op <= Op::kXor) return ApplyToBytes(op, arraysOf(uint8_t{}, BytesOf(type, count)));
  if (IsComplex(type)) return ApplyToComplex(op, type, arraysOf(char{}, count));
  ForType(type, [&](auto element) {
    if constexpr (kIsFloat16<decltype(element)>) {
      ApplyThroughFloat(op, arraysOf(element, count));
    } else {
      ApplyToNumbers(op, arraysOf(element, count));
    }
  });
}

void Relate(Relation relation, Type type, size_t count, bool* out, const void* a, const void* b) {
  ForType(type, [&](auto element) {
    const auto *x = static_cast<const decltype(element)*>(a),
               *y = static_cast<const decltype(element)*>(b);
    const bool less = relation == Relation::kLess || relation == Relation::kAtMost;
    const bool greater = relation == Relation::kGreater || relation == Relation::kAtLeast;
    const bool equal = relation >= Relation::kEqual, inverted = relation == Relation::kUnequal;
#pragma GCC ivdep
    for (size_t i = 0; i < count; ++i)
      out[i] = ((less & (x[i] < y[i])) | (greater & (x[i] > y[i])) | (equal & (x[i] == y[i]))) ^
               inverted;
  });
}

void Fill(void* out, const void* value, size_t valueBytes, size_t count) {
  if (count == 0) return;
  auto* bytes = static_cast<char*>(out);
  std::memmove(bytes, value, valueBytes);
  for (size_t done = valueBytes, total = valueBytes * count; done < total; done *= 2)
    std::memcpy(bytes + done, bytes, std::min(done, total - done));
}

}  // namespace opcov::aicore
