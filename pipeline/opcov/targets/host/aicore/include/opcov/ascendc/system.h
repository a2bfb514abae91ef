// The block, the workspace and the caches.
#pragma once

#include "opcov/ascendc/tensors.h"

namespace opcov::aicore {

// Copies of the launch's fields, since a kernel may not read the launcher's memory.
uint32_t BlockCount();
uint64_t TilingKey();
uint8_t* SystemWorkspace();

}  // namespace opcov::aicore

inline uint8_t* GetSysWorkSpacePtr() { return opcov::aicore::SystemWorkspace(); }

namespace AscendC {

constexpr size_t RESERVED_WORKSPACE = 16 << 20;

inline int64_t GetBlockIdx() { return opcov::aicore::BlockIndex(); }
inline int64_t GetBlockNum() { return opcov::aicore::BlockCount(); }

// As on a device, it goes by the launch and not by its argument.
inline uint8_t* GetUserWorkspace(uint8_t*) { return GetSysWorkSpacePtr() + RESERVED_WORKSPACE; }

}  // namespace AscendC
