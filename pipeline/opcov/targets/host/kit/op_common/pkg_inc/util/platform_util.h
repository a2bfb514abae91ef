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
inline uint32_t GetUbBlockSize(const void*) { return 32; }
inline uint32_t GetVRegSize(const void*) { return 256; }
inline uint32_t GetCacheLineSize(const void*) { return 256; }
inline uint32_t GetSectorCacheLineSize(const void*) { return 128; }
inline uint32_t GetNddmaDcacheSize(const void*) { return 8 << 10; }
inline uint32_t GetSimtMaxDCacheSize(const void*) { return 128 << 10; }
inline uint32_t GetSimtMaxThreadNum(const void*) { return 2048; }

}  // namespace Ops::Base
