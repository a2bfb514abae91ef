// The chip as tiling sees it.
#pragma once

#include <cstdint>

#include "platform/soc_spec.h"

namespace fe {

// One entry of platforms.yaml.
struct PlatFormInfos {
  const char* key;
  const char* soc;
  const char* name;
  uint32_t arch;
  uint32_t vector_cores;
  uint32_t cube_cores;
  uint32_t unified_buffer;
  uint32_t cache_line;
  uint32_t block;
  uint32_t vector_register;
  bool calibrated;
};

}  // namespace fe

namespace platform_ascendc {

using SocVersion = op::SocVersion;
enum class CoreMemType { UB };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}

  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumAic() const;
  void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
  uint32_t GetLibApiWorkSpaceSize() const;
  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;

 private:
  fe::PlatFormInfos* platform_;
};

}  // namespace platform_ascendc
