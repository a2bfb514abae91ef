// Formats. The low byte of one is its primary format, and a sub-format and a C0 size follow.
#pragma once

#include "opdev/data_type_utils.h"

namespace op {

// Whether it is one of the NPU's own blocked layouts.
bool IsPrivateFormat(Format format);
Format ToFormat(const std::string& name);
aclFormat ToAclFormat(Format format);
ge::AscendString ToString(Format format);

inline Format ToOpFormat(aclFormat format) {
  if (format != ACL_FORMAT_UNDEFINED) return static_cast<Format>(format);
  return ge::FORMAT_MAX;
}

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
inline Format GetPrimaryFormat(Format format) { return static_cast<Format>(format & 0xff); }
inline int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xffff; }
inline int32_t GetSubFormat(Format format) { return format >> 8 & 0xffff; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
inline bool HasC0Format(int32_t format) { return (format >> 24 & 0xf) != 0; }
inline int64_t GetC0Format(int32_t format) { return 1 << (format >> 24 & 0xf) >> 1; }

inline Format GetFormatFromSub(int32_t primary, int32_t sub) {
  return static_cast<Format>((primary & 0xff) | (sub & 0xffff) << 8);
}

}  // namespace op
