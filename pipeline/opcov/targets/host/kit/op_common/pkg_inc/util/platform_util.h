// Facts about the chip that tiling aligns to.
#pragma once

#include "log/log.h"
#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base {

// Each is 0 when the context has no platform.
uint32_t GetAivCoreNum(const gert::PlatformContext* context);
uint32_t GetAicCoreNum(const gert::PlatformContext* context);
uint32_t GetUbSize(const gert::PlatformContext* context);
uint32_t GetWorkspaceSize(const gert::PlatformContext* context);

// opbase has the same constants for every chip, so an operator's tests for zero fold away.
#define OPCOV_CHIP_CONSTANT(Name, value) \
  template <typename Context = void>     \
  uint32_t Name(const void*) {           \
    return value;                        \
  }
OPCOV_CHIP_CONSTANT(GetUbBlockSize, 32)
OPCOV_CHIP_CONSTANT(GetVRegSize, 256)
OPCOV_CHIP_CONSTANT(GetCacheLineSize, 256)
OPCOV_CHIP_CONSTANT(GetSectorCacheLineSize, 128)
OPCOV_CHIP_CONSTANT(GetNddmaDcacheSize, 8 << 10)
OPCOV_CHIP_CONSTANT(GetSimtMaxDCacheSize, 128 << 10)
OPCOV_CHIP_CONSTANT(GetSimtMaxThreadNum, 2048)
#undef OPCOV_CHIP_CONSTANT

}  // namespace Ops::Base
