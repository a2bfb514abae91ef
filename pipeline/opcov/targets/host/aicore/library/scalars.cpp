// What the scalar unit does.
#include <cstring>

#include "opcov/ascendc/system.h"

namespace opcov::aicore {

void LoadScalar(const char* name, void* value, const void* at, size_t bytes, const void* tensor) {
  const Call call(name, Pipe::kS);
  std::memcpy(value, Read(at, bytes, tensor), bytes);
}

void StoreScalar(const char* name, void* at, const void* value, size_t bytes, const void* tensor) {
  const Call call(name, Pipe::kS);
  std::memcpy(Write(at, bytes, tensor), value, bytes);
}

uint32_t BlockCount() { return CurrentLaunch().blocks; }

uint64_t TilingKey() { return CurrentLaunch().tilingKey; }

uint8_t* SystemWorkspace() { return static_cast<uint8_t*>(CurrentLaunch().systemWorkspace); }

}  // namespace opcov::aicore
