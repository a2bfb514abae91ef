// Element types and formats, shared by the API and tiling layers.
#pragma once

#include <atomic>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/c_types.h"
#include "graph/error_codes.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
constexpr int32_t kDataTypeSizeBitOffset = 1000;
extern const std::vector<int64_t> UNKNOWN_SHAPE;
extern const std::vector<int64_t> UNKNOWN_RANK;

#define OPCOV_GE_DATA_TYPE(name, value, size) DT_##name = value,
#define OPCOV_GE_FORMAT(name) FORMAT_##name,

enum DataType { OPCOV_DATA_TYPES(OPCOV_GE_DATA_TYPE) DT_MAX };
enum Format { OPCOV_FORMATS(OPCOV_GE_FORMAT) FORMAT_END, FORMAT_MAX = 0xff };
enum UnknowShapeOpType {
  DEPEND_IN_SHAPE = 1,
  DEPEND_CONST_VALUE,
  DEPEND_SHAPE_RANGE,
  DEPEND_COMPUTE,
};

// Bytes per element; kDataTypeSizeBitOffset + n for a type of n bits; -1 if there is no size.
int GetSizeByDataType(DataType type) noexcept;
// -1 for a negative count, an overflow or a type with no size.
int64_t GetSizeInBytes(int64_t elements, DataType type);

// A format keeps its kind in byte 0, a group count in bytes 1 and 2, and 1 + log2(C0) in byte 3.
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
inline int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xffff; }
inline int32_t GetC0Format(int32_t format) { return format >> 24 & 0xf; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
inline bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
inline int64_t GetC0Value(int32_t format) {
  return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1;
}
inline int32_t GetFormatFromSub(int32_t primary, int32_t sub) {
  return GetPrimaryFormat(primary) | (sub & 0xffff) << 8;
}
inline int32_t GetFormatFromC0(int32_t format, int32_t c0) {
  return (format & 0xffffff) | (c0 & 0xf) << 24;
}
inline int32_t GetFormatFromSubAndC0(int32_t primary, int32_t sub, int32_t c0) {
  return GetFormatFromC0(GetFormatFromSub(primary, sub), c0);
}
const char* GetFormatName(Format format);

struct TypeUtils {
  static std::string DataTypeToSerialString(DataType type);
  static std::string FormatToSerialString(Format format);
  static AscendString DataTypeToAscendString(const DataType& type);
  static AscendString FormatToAscendString(const Format& format);
  static DataType SerialStringToDataType(const std::string& name);
  static Format SerialStringToFormat(const std::string& name);
  static bool GetDataTypeLength(DataType type, uint32_t& length);
};

}  // namespace ge
