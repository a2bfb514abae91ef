// Sizes that tiling aligns to.
#pragma once

#include "exe_graph/runtime/tiling_context.h"

namespace Ops::Base {

__attribute__((const)) const fe::PlatFormInfos& Chip() noexcept;

// The toolkit returns constants, so an operator's tests for zero must fold away here too.
inline uint32_t AtLeastOne(uint32_t size) { return size > 1 ? size : 1; }

inline uint32_t GetCacheLineSize(const gert::NodeContext*) { return AtLeastOne(Chip().cache_line); }
inline uint32_t GetUbBlockSize(const gert::NodeContext*) { return AtLeastOne(Chip().block); }
inline uint32_t GetVRegSize(const gert::NodeContext*) { return AtLeastOne(Chip().vector_register); }

}  // namespace Ops::Base
