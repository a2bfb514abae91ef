// What is ordered before what: flags and barriers within a core, and signals between cores.
#include "machine/state.h"

namespace opcov::aicore {
namespace {

constexpr int kEventIds = 8;
const char* const kPipeNames[] = {"S", "V", "MTE2", "MTE3"};

void Merge(Clock& into, const Clock& from) {
  for (size_t i = 0; i < from.size(); ++i) into[i] = std::max(into[i], from[i]);
}

Clock Release(Pipe from) {
  Clock clock = core->clocks[int(from)];
  clock[int(from)] = core->tick++;
  return clock;
}

void Acquire(Pipe to, const Clock& clock) {
  // The scalar unit issues every instruction, so its waits hold up all pipes.
  for (int pipe = 0; pipe < kPipes; ++pipe) {
    if (to == Pipe::kS || pipe == int(to)) Merge(core->clocks[pipe], clock);
  }
}

std::string NameOf(const std::tuple<Pipe, Pipe, int>& flag) {
  const auto [from, to, id] = flag;
  return Format("%s_%s %d", kPipeNames[int(from)], kPipeNames[int(to)], id);
}

Flag& FlagOf(Pipe from, Pipe to, int id) {
  if (id < 0 || id >= kEventIds)
    Fail(Kind::kSync, "event IDs run from 0 to %d, and this is %d", kEventIds - 1, id);
  return core->flags[{from, to, id}];
}

Mutex& MutexOf(int id) {
  if (size_t(id) >= core->mutexes.size())
    Fail(Kind::kSync, "mutex IDs run from 0 to %zu, and this is %d", core->mutexes.size() - 1, id);
  return core->mutexes[id];
}

bool MayOvertake(Stamp store) {
  if (core->loading == nullptr) return false;
  const auto found =
      std::partition_point(core->storing.begin(), core->storing.end(),
                           [&](const auto& other) { return other.first < store.tick; });
  return found != core->storing.end() && found->first == store.tick &&
         found->second != core->loading;
}

}  // namespace

void MergeCores(std::vector<Clock>& into, const std::vector<Clock>& from) {
  into.resize(std::max(into.size(), from.size()));
  for (size_t i = 0; i < from.size(); ++i) Merge(into[i], from[i]);
}

bool IsComplete(Stamp earlier) {
  if (IsOtherThreads(earlier)) return MetInWarp(earlier);
  if (earlier.core != core->index)
    return earlier.core < core->known.size() &&
           earlier.tick <= core->known[earlier.core][earlier.pipe];
  const Stamp now = core->call;
  if (earlier.pipe == now.pipe) {
    if (Pipe(now.pipe) == Pipe::kS || earlier.tick == now.tick) return true;
    if (Pipe(now.pipe) == Pipe::kV && (CurrentLaunch().autoSync || IsChip(Chip::k950)))
      return !MayOvertake(earlier);
  }
  return earlier.tick <= core->clocks[now.pipe][earlier.pipe];
}

void SynchroniseScalar(const Clock& used) {
  for (Pipe pipe : {Pipe::kV, Pipe::kMte2, Pipe::kMte3}) {
    if (used[int(pipe)] <= core->clocks[int(Pipe::kS)][int(pipe)]) continue;
    Clock clock = core->clocks[int(pipe)];
    clock[int(pipe)] = core->tick;
    Acquire(Pipe::kS, clock);
  }
  for (Clock& clock : core->clocks) clock[int(Pipe::kS)] = core->tick;
}

void SetFlag(Pipe from, Pipe to, int id) {
  Flag& flag = FlagOf(from, to, id);
  flag.lastSet = core->call;
  if (flag.waits.empty()) return flag.sets.push_back(Release(from));
  flag.waits.pop_front();
}

void WaitFlag(Pipe from, Pipe to, int id) {
  Flag& flag = FlagOf(from, to, id);
  if (flag.sets.empty()) {
    flag.waits.push_back(core->call);
    if (to == Pipe::kS) CheckFlagsDrain();
    return;
  }
  Acquire(to, flag.sets.front());
  flag.sets.pop_front();
}

void Order(Pipe from, Pipe to) { Acquire(to, Release(from)); }

void Lock(Pipe pipe, int id) {
  Mutex& mutex = MutexOf(id);
  if (mutex.held)
    Record({Kind::kSync, Format("mutex %d is locked already", id), core->call, mutex.held});
  // A pipe does not wait for itself.
  if (mutex.holder != pipe) Acquire(pipe, mutex.released);
  mutex.holder = pipe;
  mutex.held = core->call;
}

void Unlock(Pipe pipe, int id) {
  Mutex& mutex = MutexOf(id);
  if (!mutex.held || mutex.holder != pipe)
    Report(Kind::kSync, "%s has not locked mutex %d", kPipeNames[int(pipe)], id);
  mutex.released = Release(pipe);
  mutex.held = {};
}

void TakeTurn(Pipe pipe, int buffer) {
  if (core->turns.size() <= size_t(buffer)) core->turns.resize(buffer + 1);
  Mutex& mutex = core->turns[buffer];
  if (mutex.holder != pipe) Acquire(pipe, mutex.released);
  mutex.holder = pipe;
  mutex.released = Release(pipe);
}

void CheckFlagsDrain() {
  for (const auto& [key, flag] : core->flags) {
    if (flag.waits.empty()) continue;
    Record({Kind::kSync, "it waits for ever: nothing sets the flag " + NameOf(key),
            flag.waits.front()});
    Stop(End::kFault);
  }
}

void WaitForAllPipes() {
  CheckFlagsDrain();
  for (const auto& [key, flag] : core->flags) {
    if (flag.sets.size() < 2) continue;
    Record(
        {Kind::kSync,
         "the flag " + NameOf(key) + " is set twice with no wait, so a barrier on all pipes hangs",
         flag.lastSet, core->call});
  }
  for (Clock& clock : core->clocks) clock.fill(core->tick);
  ++core->tick;
}

void Signal(uint64_t name, Pipe pipe) {
  Channel& channel = execution->channels[name];
  std::vector<Clock> known = core->known;
  if (!channel.known.empty()) MergeCores(known, channel.known.back());
  known.resize(std::max<size_t>(known.size(), core->index + 1));
  // The scalar unit has made its own accesses by the time it issues the signal.
  known[core->index][int(Pipe::kS)] = core->tick;
  Merge(known[core->index], Release(pipe));
  channel.known.push_back(std::move(known));
  ++channel.signals;
  // No core lags a barrier by more than one round.
  if (channel.known.size() > 2 * CurrentLaunch().vectorCores) channel.known.pop_front();
  execution->entangled = true;
}

void Await(uint64_t name, uint32_t signals) {
  const Channel& channel = execution->channels[name];
  const uint64_t target = core->awaited[name] += signals;
  core->waitsOn = name;
  while (channel.signals < target) Yield();
  core->waitsOn.reset();
  if (channel.known.empty()) return;
  const size_t later = std::min<size_t>(channel.signals - target, channel.known.size() - 1);
  MergeCores(core->known, channel.known.rbegin()[later]);
}

}  // namespace opcov::aicore
