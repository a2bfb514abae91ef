// The chip as tiling sees it.
#pragma once

#include <csignal>
#include <mutex>

#include "platform/platform_info.h"

#ifndef ASCENDC_ASSERT
#define ASCENDC_ASSERT(holds, report) \
  do {                                \
    if (!(holds)) {                   \
      report;                         \
      raise(SIGABRT);                 \
    }                                 \
  } while (false)
#endif

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_55,
  ASCEND910_93,
  AS31XM1,
  ASCEND031,
  ASCEND035,
  ASCEND310,
  ASCEND610,
  ASCEND610Lite,
  MC62CM12A,
  KIRINX90,
  KIRIN9030,
  ASCEND350,
  RESERVED_VERSION = 99999,
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}

  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumAic() const;
  // Vector cores outside the AI Cores, which only the 310P has.
  uint32_t GetCoreNumVector() const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const;
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const {
    return CalcTschBlockDim(slices, cubeCores, vectorCores);
  }
  void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
  void GetCoreMemBw(const CoreMemType& memory, uint64_t& bytesPerCycle) const;
  // Takes that much off the unified buffer's size from here on.
  void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192U << static_cast<int>(size); }
  uint32_t GetVecRegLen() const;
  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetResCubeGroupWorkSpaceSize() const;
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }
  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;

 private:
  fe::PlatFormInfos* platform_;
  uint32_t reserved_ = 0;
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance();
  // The library, too, keeps the first chip that it was asked for.
  static PlatformAscendC* GetInstance(const char*) { return GetInstance(); }
};

}  // namespace platform_ascendc
