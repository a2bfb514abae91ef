// Facts about element types and formats.
#include "opdev/data_type_utils.h"

namespace ge {
namespace {

struct TypeFacts {
  DataType type;
  const char* name;
  int size;
};

constexpr TypeFacts kTypeFacts[] = {
    {DT_FLOAT, "DT_FLOAT", 4},         {DT_FLOAT16, "DT_FLOAT16", 2},
    {DT_BF16, "DT_BFLOAT16", 2},       {DT_INT32, "DT_INT32", 4},
    {DT_INT64, "DT_INT64", 8},         {DT_DOUBLE, "DT_DOUBLE", 8},
    {DT_INT8, "DT_INT8", 1},           {DT_UINT8, "DT_UINT8", 1},
    {DT_INT16, "DT_INT16", 2},         {DT_UINT16, "DT_UINT16", 2},
    {DT_UINT32, "DT_UINT32", 4},       {DT_UINT64, "DT_UINT64", 8},
    {DT_BOOL, "DT_BOOL", 1},           {DT_COMPLEX32, "DT_COMPLEX32", 4},
    {DT_COMPLEX64, "DT_COMPLEX64", 8}, {DT_COMPLEX128, "DT_COMPLEX128", 16},
};

const TypeFacts* FactsOf(DataType type) {
  for (const TypeFacts& facts : kTypeFacts) {
    if (facts.type == type) return &facts;
  }
  return nullptr;
}

}  // namespace

int GetSizeByDataType(DataType type) noexcept {
  const TypeFacts* facts = FactsOf(type);
  return facts != nullptr ? facts->size : -1;
}

std::string TypeUtils::DataTypeToSerialString(DataType type) {
  const TypeFacts* facts = FactsOf(type);
  return facts != nullptr ? facts->name : "dtype " + std::to_string(type);
}

std::string TypeUtils::FormatToSerialString(Format format) {
  return format == FORMAT_ND ? "ND" : "format " + std::to_string(format);
}

AscendString::AscendString(const char* text) : text_(std::make_shared<std::string>(text)) {}

const char* AscendString::GetString() const { return text_->c_str(); }

}  // namespace ge

namespace op {
namespace {

// Bytes of the real numbers that a floating or complex type is made of; 0 for the others.
int RealBytes(DataType type) {
  if (IsComplexType(type)) return ge::GetSizeByDataType(type) / 2;
  return IsFloatingType(type) ? ge::GetSizeByDataType(type) : 0;
}

bool IsWideUnsigned(DataType type) {
  return CheckType(type, {ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64});
}

DataType PromoteToComplex(DataType first, DataType second) {
  const int bytes = std::max(RealBytes(first), RealBytes(second));
  if (bytes == 8) return ge::DT_COMPLEX128;
  if (bytes == 4 || first == ge::DT_BF16 || second == ge::DT_BF16) return ge::DT_COMPLEX64;
  return ge::DT_COMPLEX32;
}

}  // namespace

DataType PromoteType(DataType first, DataType second) noexcept {
  if (first == second) return first;
  const int firstSize = ge::GetSizeByDataType(first);
  const int secondSize = ge::GetSizeByDataType(second);
  if (firstSize < 0 || secondSize < 0) return ge::DT_UNDEFINED;
  if (IsComplexType(first) || IsComplexType(second)) return PromoteToComplex(first, second);
  if (IsWideUnsigned(first) || IsWideUnsigned(second)) return ge::DT_UNDEFINED;
  if (first == ge::DT_BOOL) return second;
  if (second == ge::DT_BOOL) return first;
  if (IsFloatingType(first) != IsFloatingType(second))
    return IsFloatingType(first) ? first : second;
  if (firstSize != secondSize) return firstSize > secondSize ? first : second;
  // Neither holds the other: fp16 with bf16, or int8 with uint8.
  return IsFloatingType(first) ? ge::DT_FLOAT : ge::DT_INT16;
}

ge::AscendString ToString(DataType type) {
  return ge::AscendString(ge::TypeUtils::DataTypeToSerialString(type).c_str());
}

ge::AscendString ToString(Format format) {
  return ge::AscendString(ge::TypeUtils::FormatToSerialString(format).c_str());
}

ge::AscendString ToString(const std::initializer_list<DataType>& types) {
  std::string text;
  for (DataType type : types) {
    text += (text.empty() ? "" : ", ") + ge::TypeUtils::DataTypeToSerialString(type);
  }
  return ge::AscendString(("[" + text + "]").c_str());
}

}  // namespace op
