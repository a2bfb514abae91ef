// Element types, formats and strings.
#include "graph/tensor.h"

namespace ge {
namespace {

struct TypeFacts {
  DataType type;
  const char* name;
  int size;
};

#define OPCOV_TYPE_FACTS(name, value, size) {DT_##name, "DT_" #name, size},
#define OPCOV_FORMAT_NAME(name) #name,

constexpr TypeFacts kTypeFacts[] = {OPCOV_DATA_TYPES(OPCOV_TYPE_FACTS)};
constexpr const char* kFormatNames[] = {OPCOV_FORMATS(OPCOV_FORMAT_NAME)};

const TypeFacts* FactsOf(DataType type) {
  for (const TypeFacts& facts : kTypeFacts) {
    if (facts.type == type) return &facts;
  }
  return nullptr;
}

}  // namespace

const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

int GetSizeByDataType(DataType type) noexcept {
  const TypeFacts* facts = FactsOf(type);
  return facts != nullptr ? facts->size : -1;
}

int64_t GetSizeInBytes(int64_t elements, DataType type) {
  uint32_t size;
  if (elements < 0 || !TypeUtils::GetDataTypeLength(type, size)) return -1;
  const bool inBits = size > kDataTypeSizeBitOffset;
  int64_t total;
  if (__builtin_mul_overflow(elements, size % kDataTypeSizeBitOffset, &total)) return -1;
  return inBits ? total / 8 + (total % 8 != 0) : total;
}

const char* GetFormatName(Format format) {
  return static_cast<uint32_t>(format) < FORMAT_END ? kFormatNames[format] : "UNKNOWN";
}

bool TypeUtils::GetDataTypeLength(DataType type, uint32_t& length) {
  // A string is stored as an address and a length.
  const int size = type == DT_STRING || type == DT_STRING_REF ? 16 : GetSizeByDataType(type);
  if (size > 0) length = size;
  return size > 0;
}

std::string TypeUtils::DataTypeToSerialString(DataType type) {
  if (type == DT_BF16) return "DT_BFLOAT16";
  const TypeFacts* facts = FactsOf(type);
  return facts != nullptr ? facts->name : "UNDEFINED";
}

std::string TypeUtils::FormatToSerialString(Format format) {
  const int32_t primary = GetPrimaryFormat(format);
  if (primary >= FORMAT_END) return "RESERVED";
  const std::string name = kFormatNames[primary];
  return HasSubFormat(format) ? name + ":" + std::to_string(GetSubFormat(format)) : name;
}

AscendString TypeUtils::DataTypeToAscendString(const DataType& type) {
  return DataTypeToSerialString(type).c_str();
}

AscendString TypeUtils::FormatToAscendString(const Format& format) {
  return FormatToSerialString(format).c_str();
}

DataType TypeUtils::SerialStringToDataType(const std::string& name) {
  for (const TypeFacts& facts : kTypeFacts) {
    if (DataTypeToSerialString(facts.type) == name) return facts.type;
  }
  return DT_UNDEFINED;
}

Format TypeUtils::SerialStringToFormat(const std::string& name) {
  for (int format = 0; format < FORMAT_END; ++format) {
    if (name == kFormatNames[format]) return static_cast<Format>(format);
  }
  return FORMAT_RESERVED;
}

AscendString::AscendString(const char* text) {
  if (text != nullptr) text_ = std::make_shared<std::string>(text);
}

AscendString::AscendString(const char* text, size_t length) {
  if (text != nullptr) text_ = std::make_shared<std::string>(text, length);
}

const char* AscendString::GetString() const { return text_ != nullptr ? text_->c_str() : ""; }
size_t AscendString::GetLength() const { return text_ != nullptr ? text_->size() : 0; }

bool AscendString::operator==(const AscendString& other) const {
  return std::strcmp(GetString(), other.GetString()) == 0;
}
bool AscendString::operator!=(const AscendString& other) const { return !(*this == other); }
bool AscendString::operator<(const AscendString& other) const {
  return std::strcmp(GetString(), other.GetString()) < 0;
}

Shape::Shape(const std::vector<int64_t>& dims) : dims_(dims) {}
size_t Shape::GetDimNum() const { return dims_ == UNKNOWN_RANK ? 0 : dims_.size(); }
int64_t Shape::GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
std::vector<int64_t> Shape::GetDims() const { return dims_; }

int64_t Shape::GetShapeSize() const {
  int64_t size = dims_.empty() ? 0 : 1;
  for (int64_t length : dims_) {
    if (length == UNKNOWN_DIM || length == UNKNOWN_DIM_NUM) return UNKNOWN_DIM;
    if (__builtin_mul_overflow(size, length, &size)) return 0;
  }
  return size;
}

}  // namespace ge
