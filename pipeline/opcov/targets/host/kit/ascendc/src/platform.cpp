// The chosen entry of platforms.yaml, in the two forms that operators ask for.
#include "opdev/platform.h"

#include <cstring>

#include "acl/src/device.h"

namespace op {

using opcov::host::CurrentPlatform;

SocVersion PlatformInfo::GetSocVersion() const {
  const char* soc = CurrentPlatform().soc;
  if (std::strcmp(soc, "ascend910_93") == 0) return SocVersion::ASCEND910_93;
  if (std::strcmp(soc, "ascend910b") == 0) return SocVersion::ASCEND910B;
  return std::strcmp(soc, "ascend950") == 0 ? SocVersion::ASCEND950 : SocVersion::RESERVED_VERSION;
}

NpuArch PlatformInfo::GetCurNpuArch() const { return static_cast<NpuArch>(CurrentPlatform().arch); }
uint32_t PlatformInfo::GetVectorCoreNum() const { return CurrentPlatform().vector_cores; }
uint32_t PlatformInfo::GetCubeCoreNum() const { return CurrentPlatform().cube_cores; }

const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo info{};
  return info;
}

ge::AscendString ToString(SocVersion version) {
  const bool current = version == GetCurrentPlatformInfo().GetSocVersion();
  return ge::AscendString(current ? CurrentPlatform().soc : "another SoC");
}

}  // namespace op

namespace platform_ascendc {

uint32_t PlatformAscendC::GetCoreNum() const { return platform_->vector_cores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return platform_->vector_cores; }
uint32_t PlatformAscendC::GetCoreNumAic() const { return platform_->cube_cores; }
void PlatformAscendC::GetCoreMemSize(const CoreMemType&, uint64_t& bytes) const {
  bytes = platform_->unified_buffer;
}
uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return 16 << 20; }
SocVersion PlatformAscendC::GetSocVersion() const {
  return op::GetCurrentPlatformInfo().GetSocVersion();
}
NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(platform_->arch); }

}  // namespace platform_ascendc
