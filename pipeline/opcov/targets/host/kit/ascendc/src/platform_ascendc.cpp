#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {
namespace {

// On the 910B and 910_93, the library keeps this much of the unified buffer and of L1.
constexpr uint64_t kReservedBytes = 256;

// Ascend C counts the 910_93 as a 910B, whose cores it has.
constexpr std::pair<const char*, SocVersion> kFamilies[] = {
    {"Ascend910_93", SocVersion::ASCEND910B}, {"Ascend910B", SocVersion::ASCEND910B},
    {"Ascend950", SocVersion::ASCEND950},     {"Ascend910_95", SocVersion::ASCEND950},
    {"Ascend910", SocVersion::ASCEND910},     {"Ascend310P", SocVersion::ASCEND310P},
    {"Ascend310B", SocVersion::ASCEND310B},   {"KirinX90", SocVersion::KIRINX90},
    {"Kirin9030", SocVersion::KIRIN9030},     {"MC62CM12A", SocVersion::MC62CM12A},
};

}  // namespace

uint32_t PlatformAscendC::GetCoreNum() const { return platform_->GetCoreNum(); }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return platform_->GetDigest().vectorCores; }
uint32_t PlatformAscendC::GetCoreNumAic() const { return platform_->GetDigest().cubeCores; }

uint32_t PlatformAscendC::GetCoreNumVector() const {
  return GetSocVersion() == SocVersion::ASCEND310P ? platform_->GetCoreNumByType("VectorCore") : 0;
}

uint32_t PlatformAscendC::CalcTschBlockDim(uint32_t slices, uint32_t cubeCores,
                                           uint32_t vectorCores) const {
  if (cubeCores == 0 || cubeCores > vectorCores) return slices;
  const uint32_t perBlock = vectorCores / cubeCores;
  const uint32_t blocks = (slices + perBlock - 1) / perBlock;
  // Where two vector cores go with each cube core, the library refuses more blocks than those.
  return perBlock == 2 && blocks > cubeCores ? 0 : blocks;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const {
  if (memory >= CoreMemType::FB) {
    bytes = platform_->Number("AICoreSpec", memory == CoreMemType::FB ? "fb0_size" : "bt_size");
    return;
  }
  platform_->GetLocalMemSize(static_cast<fe::LocalMemType>(memory), bytes);
  const bool shared = memory == CoreMemType::UB || memory == CoreMemType::L1;
  if (shared && GetSocVersion() == SocVersion::ASCEND910B) bytes -= kReservedBytes;
  if (memory == CoreMemType::UB) bytes -= reserved_;
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memory, uint64_t& bytesPerCycle) const {
  const char* key = memory == CoreMemType::L2 ? "l2_rate" : "ddr_rate";
  const bool rated = memory == CoreMemType::L2 || memory == CoreMemType::HBM;
  bytesPerCycle = rated ? platform_->Number("AICoreMemoryRates", key) : 0;
}

uint32_t PlatformAscendC::GetVecRegLen() const {
  return platform_->Number("AICoreSpec", "vector_reg_width");
}

uint32_t PlatformAscendC::GetResCubeGroupWorkSpaceSize() const {
  return GetSocVersion() == SocVersion::ASCEND910B ? 1 << 20 : UINT32_MAX;
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  const SocVersion soc = GetSocVersion();
  if (soc == SocVersion::RESERVED_VERSION) return UINT32_MAX;
  return soc == SocVersion::ASCEND910B || soc == SocVersion::ASCEND950 ? 16 << 20 : 2 << 20;
}

SocVersion PlatformAscendC::GetSocVersion() const {
  for (const auto& [family, soc] : kFamilies) {
    if (platform_->GetDigest().family == family) return soc;
  }
  return SocVersion::RESERVED_VERSION;
}

NpuArch PlatformAscendC::GetCurNpuArch() const {
  return static_cast<NpuArch>(platform_->GetDigest().arch);
}

PlatformAscendC* PlatformAscendCManager::GetInstance() {
  static PlatformAscendC platform(&opcov::host::CurrentPlatform());
  return &platform;
}

}  // namespace platform_ascendc
