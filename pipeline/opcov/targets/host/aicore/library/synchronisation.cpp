#include "opcov/ascendc/synchronisation.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "library/limits.h"
#include "opcov/ascendc/control.h"

namespace opcov::aicore {
namespace {

constexpr std::pair<pipe_t, pipe_t> kEvents[] = {
    {PIPE_MTE2, PIPE_V}, {PIPE_V, PIPE_MTE2},    {PIPE_MTE3, PIPE_V},    {PIPE_V, PIPE_MTE3},
    {PIPE_V, PIPE_V},    {PIPE_MTE3, PIPE_MTE2}, {PIPE_MTE2, PIPE_MTE3}, {PIPE_S, PIPE_V},
    {PIPE_V, PIPE_S},    {PIPE_S, PIPE_MTE2},    {PIPE_MTE2, PIPE_S},    {PIPE_S, PIPE_MTE3},
    {PIPE_MTE3, PIPE_S}};

Pipe PipeOf(pipe_t pipe) {
  return pipe == PIPE_V      ? Pipe::kV
         : pipe == PIPE_MTE2 ? Pipe::kMte2
         : pipe == PIPE_MTE3 ? Pipe::kMte3
                             : Pipe::kS;
}

std::pair<Pipe, Pipe> PipesOf(AscendC::HardEvent event) {
  if (size_t(event) >= std::size(kEvents)) Lack("the Cube unit");
  return {PipeOf(kEvents[size_t(event)].first), PipeOf(kEvents[size_t(event)].second)};
}

// A flag is one for all cores, and the others are one core's own.
enum class Route : uint8_t { kFlag = 1, kEvent, kTurn };

// A barrier's channel is its number of cores, which has no route.
uint64_t ChannelOf(Route route, int64_t block, int id) {
  RequireRange("blockIdx", block, 0, CurrentLaunch().blocks - 1);
  if (route == Route::kFlag) RequireRange("flagId", id, 0, 15);
  return uint64_t(route) << 56 | block << 32 | uint32_t(id);
}

void Meet(uint32_t cores) {
  WaitForAllPipes();
  Signal(cores, Pipe::kS);
  Await(cores, cores);
}

void RequireZero(const Counters& counters, int64_t slot) {
  const void* counter =
      Read(counters.shared + slot * kBlockBytes, sizeof(int32_t), counters.shared);
  if (*static_cast<const int32_t*>(counter) != 0)
    Hang("it may wait for ever, as its gmWorkspace must start as zeros");
}

}  // namespace

void SetEvent(AscendC::HardEvent event, int id) {
  const Call call("SetFlag", Pipe::kS);
  const auto [from, to] = PipesOf(event);
  // Ascend C makes this one a barrier, and its wait nothing.
  if (from == to) return Order(from, to);
  SetFlag(from, to, id);
}

void WaitEvent(AscendC::HardEvent event, int id) {
  const Call call("WaitFlag", Pipe::kS);
  if (const auto [from, to] = PipesOf(event); from != to) WaitFlag(from, to, id);
}

void Barrier(pipe_t pipe) {
  const Call call("PipeBarrier", Pipe::kS);
  if (pipe == PIPE_ALL) WaitForAllPipes();
  if (PipeOf(pipe) != Pipe::kS) Order(PipeOf(pipe), PipeOf(pipe));
}

void LockPipe(pipe_t pipe, int id) {
  const Call call("Lock", Pipe::kS);
  Lock(PipeOf(pipe), id);
}

void UnlockPipe(pipe_t pipe, int id) {
  const Call call("Unlock", Pipe::kS);
  Unlock(PipeOf(pipe), id);
}

AscendC::HardEvent EventBetween(pipe_t from, pipe_t to) {
  return AscendC::HardEvent(std::find(std::begin(kEvents), std::end(kEvents), std::pair(from, to)) -
                            kEvents);
}

void SyncCores() {
  const Call call("SyncAll", Pipe::kS);
  Meet(CurrentLaunch().blocks);
}

void SetCoresFlag(pipe_t pipe, int id) {
  const Call call("CrossCoreSetFlag", Pipe::kS);
  if (PipeOf(pipe) == Pipe::kS) Report(Kind::kLaunch, "its pipe cannot be PIPE_S or PIPE_ALL");
  Signal(ChannelOf(Route::kFlag, 0, id), PipeOf(pipe));
}

void WaitCoresFlag(int id) {
  const Call call("CrossCoreWaitFlag", Pipe::kS);
  Await(ChannelOf(Route::kFlag, 0, id), CurrentLaunch().blocks);
}

void SyncCores(const Counters& counters, uint32_t cores) {
  const Call call("SyncAll", Pipe::kS);
  RequireRange("usedCores", cores, 0, CurrentLaunch().blocks);
  if (cores == 0) cores = CurrentLaunch().blocks;
  Meet(cores);
  for (uint32_t slot = 0; slot < cores; ++slot) RequireZero(counters, slot);
  Clobber(counters.own, cores * kBlockBytes);
}

void PassEvent(const Counters& counters, bool sets, int64_t block, int id) {
  const Call call(sets ? "IBSet" : "IBWait", Pipe::kS);
  WaitForAllPipes();
  const uint64_t channel = ChannelOf(Route::kEvent, block, id);
  sets ? Signal(channel, Pipe::kS) : Await(channel, 1);
  if (sets) RequireZero(counters, int64_t{id} * CurrentLaunch().blocks + block);
  Clobber(counters.own, kBlockBytes);
}

// The block after those of the cores says that turns have begun.
void StartTurns(const Counters& counters) {
  const Call call("InitDetermineComputeWorkspace", Pipe::kS);
  WaitForAllPipes();
  const size_t bytes = CurrentLaunch().blocks * kBlockBytes;
  if (Remaining(counters.shared) < bytes)
    Report(Kind::kBounds, "gmWorkspace needs %zu bytes, a block for each core", bytes);
  *static_cast<int32_t*>(Write(counters.own + bytes, sizeof(int32_t))) = 1;
}

void PassTurn(const Counters& counters, bool ends) {
  const Call call(ends ? "NotifyNextBlock" : "WaitPreBlock", Pipe::kS);
  WaitForAllPipes();
  const size_t bytes = CurrentLaunch().blocks * kBlockBytes;
  if (*static_cast<const int32_t*>(Read(counters.own + bytes, sizeof(int32_t))) == 0)
    Fail(Kind::kSync, "its ubWorkspace is not as InitDetermineComputeWorkspace left it");
  if (ends) return Signal(ChannelOf(Route::kTurn, BlockIndex(), 0), Pipe::kS);
  if (BlockIndex() > 0) Await(ChannelOf(Route::kTurn, BlockIndex() - 1, 0), 1);
  Clobber(counters.own, bytes);
}

}  // namespace opcov::aicore
