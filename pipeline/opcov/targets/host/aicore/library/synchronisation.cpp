#include "opcov/ascendc/synchronisation.h"

#include <iterator>
#include <utility>

namespace opcov::aicore {
namespace {

constexpr uint64_t kAllCores = 0;

std::pair<Pipe, Pipe> PipesOf(AscendC::HardEvent event) {
  constexpr Pipe S = Pipe::kS, V = Pipe::kV, MTE2 = Pipe::kMte2, MTE3 = Pipe::kMte3;
  constexpr std::pair<Pipe, Pipe> kEvents[] = {
      {MTE2, V}, {V, MTE2}, {MTE3, V}, {V, MTE3}, {V, V},    {MTE3, MTE2}, {MTE2, MTE3},
      {S, V},    {V, S},    {S, MTE2}, {MTE2, S}, {S, MTE3}, {MTE3, S}};
  if (size_t(event) >= std::size(kEvents)) Lack("the Cube unit");
  return kEvents[size_t(event)];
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
  if (pipe == PIPE_V) Order(Pipe::kV, Pipe::kV);
  if (pipe == PIPE_MTE2) Order(Pipe::kMte2, Pipe::kMte2);
  if (pipe == PIPE_MTE3) Order(Pipe::kMte3, Pipe::kMte3);
}

void SyncCores(uint32_t cores) {
  const Call call("SyncAll", Pipe::kS);
  WaitForAllPipes();
  Signal(kAllCores);
  Await(kAllCores, cores ? cores : CurrentLaunch().blocks);
}

}  // namespace opcov::aicore
