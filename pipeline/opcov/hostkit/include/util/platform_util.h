// Sizes that tiling aligns to.
#pragma once

#include "exe_graph/runtime/tiling_context.h"

namespace Ops::Base {

uint32_t GetCacheLineSize(const gert::NodeContext* context) noexcept;
uint32_t GetUbBlockSize(const gert::NodeContext* context) noexcept;
uint32_t GetVRegSize(const gert::NodeContext* context) noexcept;

}  // namespace Ops::Base
