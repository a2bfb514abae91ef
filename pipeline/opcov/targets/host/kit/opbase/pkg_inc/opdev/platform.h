// The chip as the API layer sees it.
#pragma once

#include <string>
#include <unordered_set>

#include "aclnn/aclnn_base.h"
#include "graph/types.h"
#include "platform/platform_info.h"

namespace op {

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND910_93,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910E,
  ASCEND310,
  ASCEND310P,
  ASCEND310B,
  ASCEND310C,
  ASCEND610LITE,
  KIRINX90,
  KIRIN9030,
  ASCEND350,
  RESERVED_VERSION = 99999,
};

// It holds no data, so that a checkout's unit tests can put their own class in its place.
struct PlatformInfo {
  SocVersion GetSocVersion() const;
  const std::string& GetSocLongVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetVectorCoreNum() const;
  uint32_t GetCubeCoreNum() const;
  int64_t GetBlockSize() const;
  int32_t GetDeviceId() const;
  bool Valid() const;
  fe::PlatFormInfos* GetPlatformInfos() const;
};

const PlatformInfo& GetCurrentPlatformInfo();
ge::AscendString ToString(SocVersion version);

}  // namespace op
