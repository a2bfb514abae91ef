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
AscendC::HardEvent EventBetween(pipe_t from, pipe_t to);

void SyncCores();
void SetCoresFlag(pipe_t pipe, int id);
void WaitCoresFlag(int id);

// On a device, the soft forms poll a block for each core in `shared`, through a copy in `own`.
// Here the machine counts, and they only check and spoil those two.
struct Counters {
  Counters(const AscendC::GlobalTensor<int32_t>& shared, const AscendC::LocalTensor<int32_t>& own)
      : shared(reinterpret_cast<const char*>(shared.GetPhyAddr())), own(own.view_.at) {}
  const char* shared;
  char* own;
};
// With 0, for all blocks.
void SyncCores(const Counters& counters, uint32_t cores);
void PassEvent(const Counters& counters, bool sets, int64_t block, int id);
void StartTurns(const Counters& counters);
void PassTurn(const Counters& counters, bool ends);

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

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  void SetFlag(TEventID id) { opcov::aicore::SetEvent(opcov::aicore::EventBetween(from, to), id); }
  void WaitFlag(TEventID id) {
    opcov::aicore::WaitEvent(opcov::aicore::EventBetween(from, to), id);
  }
};

// It waits for the scalar unit's own accesses, which are in order here.
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
template <MemDsbT>
void DataSyncBarrier() {}

template <bool isAIVOnly = true>
void SyncAll() {
  opcov::aicore::SyncCores();
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& shared, const LocalTensor<int32_t>& own,
             int32_t cores = 0) {
  opcov::aicore::SyncCores({shared, own}, cores);
}

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& shared, const LocalTensor<int32_t>& own, int32_t block,
           int32_t id) {
  opcov::aicore::PassEvent({shared, own}, true, block, id);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& shared, const LocalTensor<int32_t>& own, int32_t block,
            int32_t id) {
  opcov::aicore::PassEvent({shared, own}, false, block, id);
}

inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& shared,
                                          LocalTensor<int32_t>& own) {
  opcov::aicore::StartTurns({shared, own});
}

inline void WaitPreBlock(GlobalTensor<int32_t>& shared, LocalTensor<int32_t>& own) {
  opcov::aicore::PassTurn({shared, own}, false);
}

inline void NotifyNextBlock(GlobalTensor<int32_t>& shared, LocalTensor<int32_t>& own) {
  opcov::aicore::PassTurn({shared, own}, true);
}

// Mode 0 is for all vector cores. The others are for the cores around one Cube core.
template <uint8_t mode, pipe_t pipe>
void CrossCoreSetFlag(uint16_t id) {
  if (mode != 0) opcov::aicore::Lack("the Cube unit");
  opcov::aicore::SetCoresFlag(pipe, id);
}

template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id) {
  if (mode != 0) opcov::aicore::Lack("the Cube unit");
  opcov::aicore::WaitCoresFlag(id);
}

}  // namespace AscendC
