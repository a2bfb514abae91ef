// Flags and barriers.
#pragma once

#include "opcov/ascendc/tensors.h"

namespace AscendC {

// The first thirteen are those of a vector core. The others need the Cube unit.
enum class HardEvent : uint8_t {
  MTE2_V,
  V_MTE2,
  MTE3_V,
  V_MTE3,
  V_V,
  MTE3_MTE2,
  MTE2_MTE3,
  S_V,
  V_S,
  S_MTE2,
  MTE2_S,
  S_MTE3,
  MTE3_S,
  MTE2_MTE1,
  MTE1_MTE2,
  MTE1_M,
  M_MTE1,
  M_V,
  V_M,
  MTE3_MTE1,
  MTE1_MTE3,
  MTE1_V,
  MTE2_M,
  M_MTE2,
  V_MTE1,
  M_FIX,
  FIX_M,
  MTE2_FIX,
  FIX_MTE2,
  FIX_S,
  M_S,
  FIX_MTE3,
  MTE1_FIX,
  FIX_MTE1,
  FIX_FIX,
  MAX
};
using TEventID = int8_t;

}  // namespace AscendC

namespace opcov::aicore {

void SetEvent(AscendC::HardEvent event, int id);
void WaitEvent(AscendC::HardEvent event, int id);
void Barrier(pipe_t pipe);
// With 0, for all blocks.
void SyncCores(uint32_t cores);

}  // namespace opcov::aicore

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t id) {
  opcov::aicore::SetEvent(event, id);
}

template <HardEvent event>
void WaitFlag(int32_t id) {
  opcov::aicore::WaitEvent(event, id);
}

template <pipe_t pipe>
void PipeBarrier() {
  opcov::aicore::Barrier(pipe);
}

template <bool isAIVOnly = true>
void SyncAll() {
  opcov::aicore::SyncCores(0);
}

}  // namespace AscendC
