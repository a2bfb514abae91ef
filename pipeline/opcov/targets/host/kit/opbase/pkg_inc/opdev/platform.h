// The chip as the API layer sees it.
#pragma once

#include "aclnn/acl_meta.h"
#include "graph/types.h"
#include "platform/soc_spec.h"

namespace op {

struct PlatformInfo {
  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetVectorCoreNum() const;
  uint32_t GetCubeCoreNum() const;
};

const PlatformInfo& GetCurrentPlatformInfo();
ge::AscendString ToString(SocVersion version);

}  // namespace op
