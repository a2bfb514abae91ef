// ---- Numbers: conversion between the element types ----

enum DType {
  kFloat32,
  kFloat16,
  kBfloat16,
  kFloat64,
  kComplex64,
  kComplex128,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kBool,
};

constexpr size_t kSizeOf[] = {4, 2, 2, 8, 8, 16, 1, 2, 4, 8, 1, 2, 4, 8, 1};
constexpr double kInf = __builtin_inf();
constexpr double kNan = __builtin_nan("");

constexpr double TwoToThe(int n) {
  return n == 0 ? 1 : n > 0 ? 2 * TwoToThe(n - 1) : TwoToThe(n + 1) / 2;
}

HOT bool IsWhole(DType type) { return type >= kInt8; }
HOT bool IsSigned(DType type) { return type < kUint8; }
HOT bool IsComplex(DType type) { return type == kComplex64 || type == kComplex128; }
HOT double Abs(double x) { return __builtin_fabs(x); }
HOT double Max(double a, double b) { return a < b ? b : a; }
HOT double Clamp(double x, double low, double high) { return x < low ? low : x > high ? high : x; }
HOT bool IsFinite(double x) { return Abs(x) < kInf; }

// One element of any type. A whole number is exact in `bits`, and approximate in `re`.
struct Value {
  double re = 0;
  double im = 0;
  uint64_t bits = 0;
  bool whole = false;

  HOT constexpr Value() {}
  HOT constexpr Value(double real, double imaginary = 0) : re(real), im(imaginary) {}
  HOT constexpr Value(int64_t number) : re(number), bits(number), whole(true) {}
  HOT constexpr Value(uint64_t number) : re(number), bits(number), whole(true) {}
  HOT constexpr Value(int number) : Value(int64_t{number}) {}
};

// A floating-point format, or that of each part of a complex one.
struct Format {
  double unit_roundoff;
  double smallest_normal;
  double largest;
};

constexpr Format kSingle = {TwoToThe(-24), FLT_MIN, FLT_MAX};
constexpr Format kDouble = {TwoToThe(-53), DBL_MIN, DBL_MAX};
constexpr Format kFormatOf[] = {kSingle,
                                {TwoToThe(-11), TwoToThe(-14), 65504},
                                {TwoToThe(-8), FLT_MIN, 255 * TwoToThe(120)},
                                kDouble,
                                kSingle,
                                kDouble};

template <typename T>
HOT T Read(const void* address) {
  T value;
  __builtin_memcpy(&value, address, sizeof value);
  return value;
}

template <typename T>
HOT void Write(void* address, T value) {
  __builtin_memcpy(address, &value, sizeof value);
}

// To the nearest, ties to even, in one step: going through float32 would round twice.
HOT double Round(double x, DType type) {
  if (type == kFloat32 || type == kComplex64) return static_cast<float>(x);
  if (type != kFloat16 && type != kBfloat16) return x;
  const Format& format = kFormatOf[type];
  double size = Abs(x);
  if (size < 2 * format.largest) {
    const uint64_t exponent = Read<uint64_t>(&size) & 0x7FF0000000000000;
    const double spacing =
        Max(Read<double>(&exponent), format.smallest_normal) * 2 * format.unit_roundoff;
    const double shifter = spacing / DBL_EPSILON;  // Adding it drops the bits below `spacing`.
    size = (size + shifter) - shifter;
  }
  return __builtin_copysign(size > format.largest ? kInf : size, x);
}

HOT Value Wrap(uint64_t bits, DType type) {
  const int unused = 64 - 8 * kSizeOf[type];
  if (IsSigned(type)) return static_cast<int64_t>(bits << unused) >> unused;
  return (bits << unused) >> unused;
}

// Fractions are cut off, and integers wrap around.
HOT Value Cast(const Value& value, DType type) {
  if (!IsWhole(type)) return {Round(value.re, type), IsComplex(type) ? Round(value.im, type) : 0};
  if (type == kBool) return value.re != 0 || value.im != 0 ? 1 : 0;
  if (value.whole) return Wrap(value.bits, type);
  constexpr double kLimit = TwoToThe(64);
  const uint64_t size = Abs(value.re) < kLimit ? static_cast<uint64_t>(Abs(value.re)) : 0;
  return Wrap(value.re < 0 ? -size : size, type);
}

// Lines the exponent of float16 up with that of float32, subnormals included.
constexpr double kHalfScale = TwoToThe(112);

HOT double DecodeHalf(uint16_t half) {
  const uint32_t bits = (half & 0x7FFFu) << 13;
  double size = Read<float>(&bits) * kHalfScale;
  if (size > 65504) size = half & 0x3FF ? kNan : kInf;
  return half & 0x8000 ? -size : size;
}

HOT uint16_t EncodeHalf(double rounded) {
  if (rounded != rounded) return 0x7E00;
  const float scaled = rounded / kHalfScale;
  const uint32_t bits = Read<uint32_t>(&scaled);
  return (bits >> 16 & 0x8000) | (IsFinite(rounded) ? bits >> 13 & 0x7FFF : 0x7C00);
}

HOT Value Load(const unsigned char* address, DType type) {
  switch (type) {
    case kFloat32:
      return Read<float>(address);
    case kFloat16:
      return DecodeHalf(Read<uint16_t>(address));
    case kBfloat16: {
      const uint32_t bits = uint32_t{Read<uint16_t>(address)} << 16;
      return Read<float>(&bits);
    }
    case kFloat64:
      return Read<double>(address);
    case kComplex64:
      return {Read<float>(address), Read<float>(address + 4)};
    case kComplex128:
      return {Read<double>(address), Read<double>(address + 8)};
    case kInt16:
    case kUint16:
      return Wrap(Read<uint16_t>(address), type);
    case kInt32:
    case kUint32:
      return Wrap(Read<uint32_t>(address), type);
    case kInt64:
    case kUint64:
      return Wrap(Read<uint64_t>(address), type);
    default:
      return Wrap(*address, type);
  }
}

HOT void Store(unsigned char* address, DType type, const Value& original) {
  const Value value = Cast(original, type);
  const float single = value.re;
  switch (type) {
    case kFloat32:
      return Write(address, single);
    case kFloat16:
      return Write(address, EncodeHalf(value.re));
    case kBfloat16:
      return Write<uint16_t>(address, Read<uint32_t>(&single) >> 16);
    case kFloat64:
      return Write(address, value.re);
    case kComplex64:
      Write(address, single);
      return Write<float>(address + 4, value.im);
    case kComplex128:
      Write(address, value.re);
      return Write(address + 8, value.im);
    default:
      __builtin_memcpy(address, &value.bits, kSizeOf[type]);  // Little-endian.
  }
}

std::string Show(const Value& value, DType type) {
  char text[64];
  const int digits = type == kFloat64 || type == kComplex128 ? 17 : 9;
  if (value.whole) {
    return IsSigned(type) ? std::to_string(static_cast<int64_t>(value.bits))
                          : std::to_string(value.bits);
  }
  if (IsComplex(type)) {
    std::snprintf(text, sizeof text, "%.*g%+.*gi", digits, value.re, digits, value.im);
  } else {
    std::snprintf(text, sizeof text, "%.*g", digits, value.re);
  }
  return text;
}
