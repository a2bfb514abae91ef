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

// A barrier's channel is its number of cores, which has no route.
uint64_t ChannelOf(Route route, int64_t block, int id) {
  RequireRange("blockIdx", block, 0, CurrentLaunch().blocks - 1);
  if (route == Route::kFlag) RequireRange("flagId", id, 0, 15);
  return uint64_t(route) << 56 | block << 32 | uint32_t(id);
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

void SyncCores(uint32_t cores) {
  const Call call("SyncAll", Pipe::kS);
  WaitForAllPipes();
  if (cores == 0) cores = CurrentLaunch().blocks;
  Signal(cores);
  Await(cores, cores);
}

AscendC::HardEvent EventBetween(pipe_t from, pipe_t to) {
  return AscendC::HardEvent(std::find(std::begin(kEvents), std::end(kEvents), std::pair(from, to)) -
                            kEvents);
}

void SignalCores(const char* name, Route route, int64_t block, int id) {
  const Call call(name, Pipe::kS);
  if (route != Route::kFlag) WaitForAllPipes();
  Signal(ChannelOf(route, block, id));
}

void AwaitCores(const char* name, Route route, int64_t block, int id) {
  const Call call(name, Pipe::kS);
  if (route != Route::kFlag) WaitForAllPipes();
  Await(ChannelOf(route, block, id), route == Route::kFlag ? CurrentLaunch().blocks : 1);
}

}  // namespace opcov::aicore
