// Scalars, and the conversions of single numbers.
#include <cfloat>
#include <stdexcept>

#include "acl/src/half.h"
#include "kernels/src/elements.h"
#include "opdev/op_executor.h"

namespace {

// As in the toolkit, a complex scalar reads as 0 in every real type.
template <typename T>
T ScalarAs(const aclScalar& scalar) {
  constexpr op::DataType type = opcov::host::kDataTypeOf<T>;
  T result{};
  if (op::IsComplexType(type) || !op::IsComplexType(scalar.GetDataType())) {
    opcov::host::Convert(scalar.GetDataType(), scalar.GetData(), type, &result, 1);
  }
  return result;
}

struct Range {
  long double lowest, highest;
  bool hasInfinity;
};

template <typename T>
constexpr Range kRangeOf{std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max(),
                         std::numeric_limits<T>::has_infinity};
template <typename T>
constexpr Range kRangeOf<std::complex<T>> = kRangeOf<T>;
template <>
constexpr Range kRangeOf<op::fp16_t>{-65504, 65504, true};
template <>
constexpr Range kRangeOf<op::bfloat16>{-0x1.fep127, 0x1.fep127, true};

// The limits are rounded to the scalar's own precision, so 2^63 passes for an int64.
bool FloatOverflows(double value, const Range& range, bool isDouble) {
  if (!std::isfinite(value)) return !range.hasInfinity;
  const auto rounded = [=](long double limit) {
    return isDouble ? static_cast<double>(limit) : static_cast<float>(limit);
  };
  return value < rounded(range.lowest) || value > rounded(range.highest);
}

bool Overflows(const aclScalar& scalar, const Range& range, bool toComplex) {
  const op::DataType type = scalar.GetDataType();
  const bool isDouble = type == ge::DT_DOUBLE || type == ge::DT_COMPLEX128;
  if (type == ge::DT_BOOL || (toComplex && op::IsIntegralType(type))) return false;
  if (op::IsIntegralType(type)) {
    const long double value =
        type == ge::DT_UINT64 ? static_cast<long double>(scalar.ToUint64()) : scalar.ToInt64();
    // A negative number may wrap around once in an unsigned type.
    return value > range.highest || value < (range.lowest == 0 ? -range.highest : range.lowest);
  }
  const op::complex128 value = scalar.ToComplex128();
  if (!toComplex && std::abs(value.imag()) >= (isDouble ? DBL_EPSILON : FLT_EPSILON)) return true;
  return FloatOverflows(value.real(), range, isDouble) ||
         FloatOverflows(value.imag(), range, isDouble);
}

}  // namespace

uint16_t op::fp16_t::Round(double number) { return opcov::host::Half::From(number).bits; }
op::fp16_t::operator float() const { return static_cast<float>(opcov::host::Half{val}.Value()); }
uint16_t op::bfloat16::Round(float number) noexcept {
  return opcov::host::BrainHalf::From(number).bits;
}

aclScalar::aclScalar(const void* value, op::DataType type) : type_(type) {
  if (!opcov::host::IsComputable(type) || type == ge::DT_COMPLEX32) {
    throw std::invalid_argument(std::string("a scalar cannot be ") +
                                op::ToString(type).GetString());
  }
  std::memcpy(bytes_, value, Size());
}

op::DataType aclScalar::GetDataType() const { return type_; }
const void* aclScalar::GetData() const { return bytes_; }
uint64_t aclScalar::Size() const { return op::TypeSize(type_); }

ge::AscendString aclScalar::ToString() const {
  const op::complex128 value = ToComplex128();
  std::string text =
      op::IsIntegralType(type_, true) ? std::to_string(ToInt64()) : std::to_string(value.real());
  if (op::IsComplexType(type_)) text += " + " + std::to_string(value.imag()) + "i";
  return ge::AscendString((op::ToString(type_).GetString() + (" " + text)).c_str());
}

// The toolkit takes a float below its type's epsilon, and NaN, to be false.
bool aclScalar::ToBool() const {
  if (!op::IsFloatingType(type_)) return ScalarAs<bool>(*this);
  return std::abs(ToDouble()) >= (type_ == ge::DT_DOUBLE ? DBL_EPSILON : FLT_EPSILON);
}

int8_t aclScalar::ToInt8() const { return ScalarAs<int8_t>(*this); }
int16_t aclScalar::ToInt16() const { return ScalarAs<int16_t>(*this); }
int32_t aclScalar::ToInt32() const { return ScalarAs<int32_t>(*this); }
int64_t aclScalar::ToInt64() const { return ScalarAs<int64_t>(*this); }
uint8_t aclScalar::ToUint8() const { return ScalarAs<uint8_t>(*this); }
uint16_t aclScalar::ToUint16() const { return ScalarAs<uint16_t>(*this); }
uint32_t aclScalar::ToUint32() const { return ScalarAs<uint32_t>(*this); }
uint64_t aclScalar::ToUint64() const { return ScalarAs<uint64_t>(*this); }
float aclScalar::ToFloat() const { return ScalarAs<float>(*this); }
double aclScalar::ToDouble() const { return ScalarAs<double>(*this); }
op::fp16_t aclScalar::ToFp16() const { return ScalarAs<op::fp16_t>(*this); }
op::complex64 aclScalar::ToComplex64() const { return ScalarAs<op::complex64>(*this); }
op::complex128 aclScalar::ToComplex128() const { return ScalarAs<op::complex128>(*this); }
op::bfloat16 aclScalar::ToBf16() const { return ToFloat(); }

template <typename T>
bool aclScalar::CheckOverflows() const {
  return Overflows(*this, kRangeOf<T>, op::IsComplexType(opcov::host::kDataTypeOf<T>));
}

template bool aclScalar::CheckOverflows<bool>() const;
template bool aclScalar::CheckOverflows<int8_t>() const;
template bool aclScalar::CheckOverflows<int16_t>() const;
template bool aclScalar::CheckOverflows<int32_t>() const;
template bool aclScalar::CheckOverflows<int64_t>() const;
template bool aclScalar::CheckOverflows<uint8_t>() const;
template bool aclScalar::CheckOverflows<uint16_t>() const;
template bool aclScalar::CheckOverflows<uint32_t>() const;
template bool aclScalar::CheckOverflows<uint64_t>() const;
template bool aclScalar::CheckOverflows<float>() const;
template bool aclScalar::CheckOverflows<double>() const;
template bool aclScalar::CheckOverflows<op::fp16_t>() const;
template bool aclScalar::CheckOverflows<op::bfloat16>() const;
template bool aclScalar::CheckOverflows<op::complex64>() const;
template bool aclScalar::CheckOverflows<op::complex128>() const;
