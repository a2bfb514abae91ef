// Classes of element types, promotion and casting rules.
#pragma once

#include <algorithm>
#include <cmath>

#include "opdev/common_types.h"

namespace op {

constexpr uint32_t kDataTypeSizeBitOffset = 1000;

inline bool CheckType(DataType type, const std::initializer_list<DataType>& allowed) {
  return std::find(allowed.begin(), allowed.end(), type) != allowed.end();
}

inline bool IsComplexType(DataType type) {
  return type == ge::DT_COMPLEX32 || type == ge::DT_COMPLEX64 || type == ge::DT_COMPLEX128;
}

inline bool IsFloatingType(DataType type) {
  return type == ge::DT_DOUBLE || type == ge::DT_FLOAT || type == ge::DT_BF16 ||
         type == ge::DT_FLOAT16;
}

inline bool IsIntegralType(DataType type) {
  return type == ge::DT_INT8 || type == ge::DT_INT16 || type == ge::DT_INT32 ||
         type == ge::DT_INT64 || type == ge::DT_UINT8 || type == ge::DT_UINT16 ||
         type == ge::DT_UINT32 || type == ge::DT_UINT64;
}

inline bool IsIntegralType(DataType type, bool countBool) {
  const bool integral = IsIntegralType(type);
  return countBool ? integral || type == ge::DT_BOOL : integral;
}

// A result may not move to a lower class: complex, floating, integral, bool.
inline bool CanCast(DataType from, DataType to) {
  if (IsComplexType(from) && !IsComplexType(to)) return false;
  if (IsFloatingType(from) && IsIntegralType(to, false)) return false;
  return from == ge::DT_BOOL || to != ge::DT_BOOL;
}

// The type that holds both, by PyTorch's rules, or DT_UNDEFINED.
__attribute__((const)) DataType PromoteType(DataType first, DataType second) noexcept;

constexpr DataType ToOpDataType(aclDataType type) {
  if (type != ACL_DT_UNDEFINED) return static_cast<DataType>(type);
  return ge::DT_UNDEFINED;
}

aclDataType ToAclDataType(DataType type);
__attribute__((const)) bool IsBasicType(DataType type) noexcept;
__attribute__((const)) bool IsNumberType(DataType type) noexcept;
__attribute__((const)) bool IsRealNumberType(DataType type) noexcept;
// Part of a byte counts as a whole one, unless `dropPart` is set.
int64_t CalcShapeBytes(int64_t count, DataType type, bool dropPart = false);
ge::AscendString ToString(const std::initializer_list<DataType>& types);

}  // namespace op
