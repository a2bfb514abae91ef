// The chip as the API layer sees it: the chosen one, or the one that OPCOV_HOST_POSE names.
#include "opdev/platform.h"

#include <atomic>
#include <cstring>

#include "acl/src/device.h"
#include "opbase/src/experiments.h"
#include "opcov/host.h"
#include "opcov/inner_runtime.h"
#include "platform/platform_info.h"

namespace opcov::host {
namespace {

using op::SocVersion;

struct Family {
  const char* key;
  const char* name;
  SocVersion version;
  NpuArch arch;
};

constexpr Family kFamilies[] = {
    {"ascend910", "Ascend910", SocVersion::ASCEND910, NpuArch::DAV_1001},
    {"ascend910b", "Ascend910B", SocVersion::ASCEND910B, NpuArch::DAV_2201},
    {"ascend910_93", "Ascend910_93", SocVersion::ASCEND910_93, NpuArch::DAV_2201},
    {"ascend950", "Ascend950", SocVersion::ASCEND950, NpuArch::DAV_3510},
    {"ascend310p", "Ascend310P", SocVersion::ASCEND310P, NpuArch::DAV_2002},
    {"ascend310b", "Ascend310B", SocVersion::ASCEND310B, NpuArch::DAV_3002},
    {"ascend610lite", "Ascend610Lite", SocVersion::ASCEND610LITE, NpuArch::DAV_3102},
    {"kirinx90", "KirinX90", SocVersion::KIRINX90, NpuArch::DAV_3003},
    {"kirin9030", "Kirin9030", SocVersion::KIRIN9030, NpuArch::DAV_3113},
    {"unknown", "an unknown SoC", SocVersion::RESERVED_VERSION, NpuArch::DAV_RESV},
};
constexpr const Family& kUnknownFamily = kFamilies[std::size(kFamilies) - 1];

const Family* FindFamily(const char* key) {
  for (const Family& family : kFamilies) {
    if (key != nullptr && std::strcmp(family.key, key) == 0) return &family;
  }
  return nullptr;
}

const Family* ParsePose() {
  const char* setting = Switch("OPCOV_HOST_POSE");
  if (setting == nullptr || FindFamily(setting) != nullptr) return FindFamily(setting);
  std::string known;
  for (const Family& family : kFamilies) known.append(" ").append(family.key);
  Stop("unknown OPCOV_HOST_POSE '%s'. Choose from:%s", setting, known.c_str());
}

std::atomic<const Family*> pose{ParsePose()};

const Family& CurrentFamily() {
  if (const Family* posed = pose) return *posed;
  static const Family* const real = FindFamily(CurrentChip().soc);
  return real != nullptr ? *real : kUnknownFamily;
}

}  // namespace

bool IsPosing() { return pose != nullptr; }

}  // namespace opcov::host

namespace op {

using namespace opcov::host;

SocVersion PlatformInfo::GetSocVersion() const { return CurrentFamily().version; }
uint32_t PlatformInfo::GetVectorCoreNum() const { return CurrentChip().vector_cores; }
uint32_t PlatformInfo::GetCubeCoreNum() const { return CurrentChip().cube_cores; }
int64_t PlatformInfo::GetBlockSize() const { return 32; }
bool PlatformInfo::Valid() const { return true; }
fe::PlatFormInfos* PlatformInfo::GetPlatformInfos() const { return &CurrentPlatform(); }

NpuArch PlatformInfo::GetCurNpuArch() const {
  return IsPosing() ? CurrentFamily().arch : static_cast<NpuArch>(CurrentChip().arch);
}

const std::string& PlatformInfo::GetSocLongVersion() const {
  thread_local std::string name;
  return name = IsPosing() ? CurrentFamily().name : CurrentChip().name;
}

int32_t PlatformInfo::GetDeviceId() const {
  int32_t device = 0;
  aclrtGetDevice(&device);
  return device;
}

const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo info{};
  return info;
}

ge::AscendString ToString(SocVersion version) {
  for (const Family& family : kFamilies) {
    if (family.version == version) return ge::AscendString(family.name);
  }
  return ge::AscendString(kUnknownFamily.name);
}

}  // namespace op

int opcovHostPoseAs(const char* chip) {
  const auto* family = opcov::host::FindFamily(chip);
  if (chip != nullptr && family == nullptr) return 0;
  opcov::host::pose = family;
  return 1;
}

const char* opcovHostPose(size_t index) {
  using opcov::host::kFamilies;
  return index < std::size(kFamilies) ? kFamilies[index].key : nullptr;
}

rtError_t rtGetSocSpec(const char* label, const char* key, char* value, uint32_t capacity) {
  std::string text;
  if (!opcov::host::CurrentPlatform().GetPlatformRes(label, key, text) || text.size() >= capacity) {
    return opcov::host::Fail(ACL_ERROR_RT_PARAM_INVALID, "host has no %s in the chip's %s", key,
                             label);
  }
  std::strcpy(value, text.c_str());
  return RT_ERROR_NONE;
}
