// Sizes, classes and promotion of element types, and the same for formats.
#include "graph/utils/type_utils.h"
#include "kernels/src/elements.h"
#include "opdev/format_utils.h"

namespace op {
namespace {

// Bytes of the real numbers that a floating or complex type is made of; 0 for the others.
size_t RealBytes(DataType type) {
  if (IsComplexType(type)) return TypeSize(type) / 2;
  return IsFloatingType(type) ? TypeSize(type) : 0;
}

bool IsWideUnsigned(DataType type) {
  return CheckType(type, {ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64});
}
bool IsTinyFloat(DataType type) { return type >= ge::DT_HIFLOAT8 && type <= ge::DT_FLOAT4_E1M2; }
bool IsPlainNumber(DataType type) { return IsIntegralType(type) || IsFloatingType(type); }

DataType PromoteToComplex(DataType first, DataType second) {
  const size_t bytes = std::max(RealBytes(first), RealBytes(second));
  if (bytes == 8 || first == ge::DT_UINT64) return ge::DT_COMPLEX128;
  if (bytes == 4 || first == ge::DT_BF16 || second == ge::DT_BF16) return ge::DT_COMPLEX64;
  return ge::DT_COMPLEX32;
}

}  // namespace

size_t TypeSize(DataType type) noexcept {
  const int size = ge::GetSizeByDataType(type);
  return size > 0 ? size : sizeof(complex128);
}

int64_t CalcShapeBytes(int64_t count, DataType type, bool dropPart) {
  const uint64_t size = TypeSize(type);
  if (size < kDataTypeSizeBitOffset) return count * size;
  return static_cast<int64_t>(count * (size - kDataTypeSizeBitOffset) + (dropPart ? 0 : 7)) >> 3;
}

bool IsRealNumberType(DataType type) noexcept { return IsPlainNumber(type) || IsTinyFloat(type); }

bool IsNumberType(DataType type) noexcept {
  return IsRealNumberType(type) || CheckType(type, {ge::DT_COMPLEX64, ge::DT_COMPLEX128,
                                                    ge::DT_QINT8, ge::DT_QINT32, ge::DT_QUINT8});
}

bool IsBasicType(DataType type) noexcept {
  return (IsNumberType(type) && !IsTinyFloat(type)) ||
         CheckType(type, {ge::DT_QINT16, ge::DT_QUINT16});
}

DataType PromoteType(DataType first, DataType second) noexcept {
  if (std::min(first, second) < 0 || std::max(first, second) >= ge::DT_MAX) return ge::DT_UNDEFINED;
  if (first == second) return first;
  // The toolkit's table has no entries for the newer types, and DT_FLOAT is 0.
  if (std::max(first, second) > ge::DT_COMPLEX32) return ge::DT_FLOAT;
  if (!opcov::host::IsComputable(first) || !opcov::host::IsComputable(second))
    return ge::DT_UNDEFINED;
  if (IsWideUnsigned(second)) return ge::DT_UNDEFINED;
  if (IsWideUnsigned(first) && !CheckType(second, {ge::DT_COMPLEX64, ge::DT_COMPLEX128}))
    return ge::DT_UNDEFINED;
  if (IsComplexType(first) || IsComplexType(second)) return PromoteToComplex(first, second);
  if (first == ge::DT_BOOL) return second;
  if (second == ge::DT_BOOL) return first;
  if (IsFloatingType(first) != IsFloatingType(second))
    return IsFloatingType(first) ? first : second;
  if (TypeSize(first) != TypeSize(second))
    return TypeSize(first) > TypeSize(second) ? first : second;
  // Neither holds the other: fp16 with bf16, or int8 with uint8.
  return IsFloatingType(first) ? ge::DT_FLOAT : ge::DT_INT16;
}

aclDataType ToAclDataType(DataType type) {
  const bool known = opcov::host::IsComputable(type) || IsTinyFloat(type) ||
                     CheckType(type, {ge::DT_STRING, ge::DT_INT4, ge::DT_UINT1});
  return known ? static_cast<aclDataType>(type) : ACL_DT_UNDEFINED;
}

ge::AscendString ToString(DataType type) {
  return ge::AscendString(ge::TypeUtils::DataTypeToSerialString(type).c_str());
}

ge::AscendString ToString(const std::initializer_list<DataType>& types) {
  std::string text;
  for (DataType type : types)
    text += (text.empty() ? "" : ", ") + ge::TypeUtils::DataTypeToSerialString(type);
  return ge::AscendString(("[" + text + "]").c_str());
}

bool IsPrivateFormat(Format format) {
  using namespace ge;
  for (Format blocked : {FORMAT_NC1HWC0, FORMAT_NC1HWC0_C04, FORMAT_NDC1HWC0, FORMAT_FRACTAL_Z,
                         FORMAT_FRACTAL_Z_3D, FORMAT_FRACTAL_NZ}) {
    if (format == blocked) return true;
  }
  return format >= FORMAT_FRACTAL_NZ_C0_16 && format <= FORMAT_FRACTAL_NZ_C0_8;
}

aclFormat ToAclFormat(Format format) {
  using namespace ge;
  bool known = IsPrivateFormat(format);
  for (Format plain : {FORMAT_ND, FORMAT_NC, FORMAT_NCL, FORMAT_NCHW, FORMAT_NHWC, FORMAT_HWCN,
                       FORMAT_NCDHW, FORMAT_NDHWC})
    known |= format == plain;
  return known ? static_cast<aclFormat>(format) : ACL_FORMAT_UNDEFINED;
}

Format ToFormat(const std::string& name) { return ge::TypeUtils::SerialStringToFormat(name); }

ge::AscendString ToString(Format format) {
  return ge::AscendString(ge::TypeUtils::FormatToSerialString(format).c_str());
}

}  // namespace op

ge::AscendString ToString(aclDataType type) { return op::ToString(op::ToOpDataType(type)); }
