// Loads, stores and casts of every element type.
#include "kernels/src/elements.h"

#include "acl/src/half.h"

namespace opcov::host {
namespace {

// Any byte but 0 is true, which a plain bool may not hold.
struct Flag {
  uint8_t byte;
};

template <typename T>
struct Pair {
  T real, imaginary;
};

template <typename Visitor>
void VisitType(op::DataType type, Visitor visit) {
  switch (type) {
    case ge::DT_BOOL:
      return visit(Flag{});
    case ge::DT_INT8:
      return visit(int8_t{});
    case ge::DT_UINT8:
      return visit(uint8_t{});
    case ge::DT_INT16:
      return visit(int16_t{});
    case ge::DT_UINT16:
      return visit(uint16_t{});
    case ge::DT_INT32:
      return visit(int32_t{});
    case ge::DT_UINT32:
      return visit(uint32_t{});
    case ge::DT_INT64:
      return visit(int64_t{});
    case ge::DT_UINT64:
      return visit(uint64_t{});
    case ge::DT_FLOAT16:
      return visit(Half{});
    case ge::DT_BF16:
      return visit(BrainHalf{});
    case ge::DT_FLOAT:
      return visit(float{});
    case ge::DT_DOUBLE:
      return visit(double{});
    case ge::DT_COMPLEX32:
      return visit(Pair<Half>{});
    case ge::DT_COMPLEX64:
      return visit(Pair<float>{});
    case ge::DT_COMPLEX128:
      return visit(Pair<double>{});
    default:
      return;
  }
}

template <typename T>
T Decode(T value) {
  return value;
}
int Decode(Flag flag) { return flag.byte != 0; }
template <int kBits>
double Decode(Float16Bits<kBits> value) {
  return value.Value();
}
template <typename T>
Complex Decode(Pair<T> value) {
  return Complex(Decode(value.real), Decode(value.imaginary));
}

template <typename T>
T RealPart(T value) {
  return value;
}
double RealPart(Complex value) { return value.real(); }

// Towards zero. What int64 cannot hold saturates, and NaN gives 0.
int64_t Truncate(double value) {
  if (std::fabs(value) < 0x1p63) return static_cast<int64_t>(value);
  return value > 0 ? INT64_MAX : value < 0 ? INT64_MIN : 0;
}

template <typename T, typename Value>
void Encode(Value value, T& result) {
  const auto real = RealPart(value);
  if constexpr (std::is_integral_v<T> && std::is_floating_point_v<decltype(real)>) {
    result = static_cast<T>(Truncate(real));
  } else {
    result = static_cast<T>(real);
  }
}
template <typename Value>
void Encode(Value value, Complex& result) {
  result = Complex(value);
}
template <typename Value>
void Encode(Value value, Flag& result) {
  result.byte = value != Value{};
}
template <int kBits, typename Value>
void Encode(Value value, Float16Bits<kBits>& result) {
  result = Float16Bits<kBits>::From(RealPart(value));
}
template <typename T, typename Value>
void Encode(Value value, Pair<T>& result) {
  Encode(RealPart(value), result.real);
  Encode(Complex(value).imag(), result.imaginary);
}

template <typename Wide>
void CopyThrough(const View& from, const View& to) {
  Wide values[Runs::kLongest];
  for (Runs runs({from}, to); runs.Next() > 0;) {
    runs.Read(0, values);
    runs.Write(values);
  }
}

// An integer type of the same size, through which every bit pattern passes unchanged.
op::DataType SameBits(op::DataType type) {
  switch (ge::GetSizeByDataType(type)) {
    case 1:
      return ge::DT_INT8;
    case 2:
      return ge::DT_INT16;
    case 4:
      return ge::DT_INT32;
    case 8:
      return ge::DT_INT64;
    default:
      return type;
  }
}

}  // namespace

template <typename Wide>
void Load(op::DataType type, const void* from, int64_t stride, int64_t count, Wide* to) {
  VisitType(type, [=](auto sample) {
    const auto* elements = static_cast<const decltype(sample)*>(from);
    for (int64_t i = 0; i < count; ++i) Encode(Decode(elements[i * stride]), to[i]);
  });
}

template <typename Wide>
void Store(const Wide* from, int64_t count, op::DataType type, void* to, int64_t stride) {
  VisitType(type, [=](auto sample) {
    auto* elements = static_cast<decltype(sample)*>(to);
    for (int64_t i = 0; i < count; ++i) Encode(from[i], elements[i * stride]);
  });
}

template void Load(op::DataType, const void*, int64_t, int64_t, int64_t*);
template void Load(op::DataType, const void*, int64_t, int64_t, double*);
template void Load(op::DataType, const void*, int64_t, int64_t, Complex*);
template void Store(const int64_t*, int64_t, op::DataType, void*, int64_t);
template void Store(const double*, int64_t, op::DataType, void*, int64_t);
template void Store(const Complex*, int64_t, op::DataType, void*, int64_t);

bool IsComputable(op::DataType type) {
  bool known = false;
  VisitType(type, [&](auto) { known = true; });
  return known;
}

bool CanCopy(op::DataType from, op::DataType to) {
  return from == to ? IsComputable(SameBits(from)) : IsComputable(from) && IsComputable(to);
}

void Copy(const View& from, const View& to) {
  View source = from, target = to;
  if (from.layout.type == to.layout.type)
    source.layout.type = target.layout.type = SameBits(from.layout.type);
  const op::DataType type = source.layout.type;
  if (op::IsComplexType(type)) return CopyThrough<Complex>(source, target);
  const bool beyondInt64 = type == ge::DT_UINT64 && !op::IsIntegralType(target.layout.type);
  if (op::IsFloatingType(type) || beyondInt64) return CopyThrough<double>(source, target);
  CopyThrough<int64_t>(source, target);
}

void Convert(op::DataType fromType, const void* from, op::DataType toType, void* to,
             int64_t count) {
  if (count == 0) return;
  auto* source = static_cast<unsigned char*>(const_cast<void*>(from));
  Copy({{fromType, {count}, {1}}, source},
       {{toType, {count}, {1}}, static_cast<unsigned char*>(to)});
}

}  // namespace opcov::host
