// Every access to global memory and the unified buffer, and what is wrong or doubtful about it.
#include "machine/state.h"

namespace opcov::aicore {
namespace {

// Allocators add a block to each tensor and round up, so a short read past its end cannot fault.
constexpr int64_t kAllocationBytes = 512;
constexpr int64_t kCacheLineBytes = 64;
// An address this close to a tensor is taken to be meant for it.
constexpr int64_t kNearby = 1 << 20;
constexpr size_t kMostEarlyReads = 1 << 20;

// An access, with offsets from the start of its memory.
struct Access {
  char* memory;
  int64_t begin, end;
  int64_t lowest, highest;  // The tensor or buffer that it belongs to.
  Accesses& accesses;
  Area* area;  // Null for the unified buffer.

  bool Leaves() const { return begin < lowest || end > highest; }
  // The part that exists.
  int64_t First() const { return area ? std::clamp(begin, lowest, highest) : begin; }
  int64_t Last() const { return area ? std::clamp(end, lowest, highest) : end; }

  // Tells apart the tensors and buffers that one call uses.
  int32_t Operand() const { return area ? execution->setting.areas.data() - area - 1 : lowest; }
  std::string Name() const {
    if (area) return area->region.name;
    return Format("the buffer at %ld in the unified buffer", lowest);
  }
  std::string Bytes(int64_t from, int64_t to) const {
    return Format("bytes %ld to %ld of %s", from - lowest, to - 1 - lowest, Name().c_str());
  }
  std::string Overrun(const char* verb) const {
    return Format("it %s %s, which has %ld", verb, Bytes(begin, end).c_str(), highest - lowest);
  }
};

// Bytes that a read must see with another value.
struct Substitute {
  int64_t begin, end;
  char value;
};

struct Saved {
  char* at;
  std::vector<char> bytes;
};

// A write in no order with an earlier access. It is harmless if it changes nothing.
struct Overwrite {
  Saved old;
  Stamp write, earlier;
  bool earlierWrites;
  int32_t operand;
  std::string what;
};

// The work that must wait until an access has been made.
struct {
  std::vector<std::vector<char>> copies;
  std::vector<std::tuple<char*, const char*, size_t>> writeBacks;
  std::vector<Overwrite> overwrites;
  std::vector<Saved> restores;
} pending;

Area* NearestArea(const void* at, int64_t reach) {
  Area* nearest = nullptr;
  for (Area& area : execution->setting.areas) {
    const int64_t offset = static_cast<const char*>(at) - area.Begin();
    const int64_t distance = offset < 0 ? -offset : offset + 1 - int64_t(area.region.bytes);
    if (distance <= 0) return &area;
    if (distance <= reach) {
      nearest = &area;
      reach = distance - 1;
    }
  }
  return nearest;
}

Access InUnifiedBuffer(const void* at, int64_t bytes) {
  Buffer& buffer = BufferOf(at);
  const int64_t begin = int32_t(OffsetInUnifiedBuffer(at)), size = core->buffers[0].end;
  const Access access{UnifiedBuffer(0), begin,      begin + bytes,
                      buffer.begin,     buffer.end, core->accesses};
  // An index that wrapped around leaves the window although its low bits fit.
  const bool inWindow = (reinterpret_cast<uintptr_t>(at) - windows.begin) >> 32 & 1;
  if (!inWindow || begin < 0 || access.end > size) {
    Fail(Kind::kBounds, "it uses %s, outside the unified buffer's %ld bytes",
         access.Bytes(begin, access.end).c_str(), size);
  }
  if (buffer.freed) execution->lateUses.emplace(uint16_t(core->call.site), access.Operand());
  buffer.used[core->call.pipe] = core->call.tick;
  return access;
}

Access Locate(const void* at, int64_t bytes, const void* tensor) {
  execution->steps += bytes / 16;
  if (IsUnifiedBuffer(at)) return InUnifiedBuffer(at, bytes);
  Area* area = tensor ? NearestArea(tensor, 0) : nullptr;
  if (area == nullptr) area = NearestArea(at, kNearby);
  if (area == nullptr) {
    const bool null = reinterpret_cast<uintptr_t>(at) < kNearby;
    Fail(Kind::kBounds, null ? "it uses a null pointer" : "its address is in no tensor or buffer");
  }
  const int64_t begin = static_cast<const char*>(at) - area->Begin();
  Accesses& accesses = execution->accesses[area - execution->setting.areas.data()];
  return {area->Begin(), begin, begin + bytes, 0, int64_t(area->region.bytes), accesses, area};
}

// The compiler orders a scalar access to a tensor against whatever else may use that tensor.
void SynchroniseAutomatically(const Access& access, const void* at, bool writes) {
  if (Pipe(core->call.pipe) != Pipe::kS || !CurrentLaunch().autoSync) return;
  if (access.area) {
    const bool written = !access.accesses.writes.Empty();
    return SynchroniseScalar({0, written ? core->firstThreadTick : 0, writes ? core->tick : 0,
                              written ? core->tick : 0});
  }
  SynchroniseScalar(BufferOf(at).used);
  // Other buffers may share these bytes.
  for (const Buffer& buffer : core->buffers) {
    if (buffer.begin < access.end && access.begin < buffer.end) SynchroniseScalar(buffer.used);
  }
}

// A freed buffer keeps its values. Using it is wrong only where that meets the buffer's next use.
Finding BlameLateUse(Finding doubt, int32_t operand) {
  const auto isLate = [&](Stamp use) {
    return execution->lateUses.count({uint16_t(use.site), operand});
  };
  if (doubt.kind != Kind::kSync || !doubt.other || !(isLate(doubt.place) || isLate(doubt.other)))
    return doubt;
  if (!isLate(doubt.place)) std::swap(doubt.place, doubt.other);
  const std::string message = Format(
      "it uses bytes of the buffer at %d in the unified buffer after FreeTensor, in no order with "
      "their next use",
      operand);
  return {Kind::kBounds, message, doubt.place, doubt.other};
}

// Returns whether this execution spoils such bytes.
template <typename Message>
bool Doubt(Kind kind, Stamp place, Stamp other, int32_t operand, Message message) {
  const Cause cause{kind, uint16_t(place.site), uint16_t(other.site), operand};
  if (execution->first) return execution->spoilt.count(cause);
  if (!execution->doubts.count(cause))
    execution->doubts[cause] = BlameLateUse({kind, message(), place, other}, operand);
  execution->doubtingCores.insert(core->index);
  return false;
}

// False if the two accesses are ordered.
bool Conflicts(Stamp earlier, bool atomic) {
  if (!earlier) return false;
  if (earlier.core != core->index) execution->entangled = true;
  return !(atomic && earlier.atomic) && !IsComplete(earlier);
}

Kind KindOf(Stamp earlier) {
  return earlier.core != core->index || IsOtherThreads(earlier) ? Kind::kRace : Kind::kSync;
}

const char* WriteName(Stamp earlier, const char* otherwise) {
  return IsOtherThreads(earlier) ? "another thread's write of them" : otherwise;
}

void CheckOverread(const Access& access, std::vector<Substitute>& substitutes) {
  const int64_t allocated = RoundUp(access.highest + kBlockBytes, kAllocationBytes);
  if (access.area && (access.begin < 0 || access.end > allocated))
    return Report(Kind::kBounds, "%s", access.Overrun("reads").c_str());
  const auto message = [&] { return access.Overrun("reads"); };
  if (!Doubt(Kind::kBounds, core->call, {}, access.Operand(), message)) return;
  substitutes.push_back({access.begin, std::min(access.lowest, access.end), execution->poison});
  substitutes.push_back({std::max(access.highest, access.begin), access.end, execution->poison});
}

void RecordRead(const Access& access) {
  const Stamp now = core->call;
  Shadow* reads = access.accesses.reads;
  // Of several threads the first is kept, since the last is often the one that writes next.
  if (core->threads && IsOtherThreads(reads[0].At(access.First()))) return;
  if (access.area == nullptr) {
    // The scalar unit has its value before it issues anything else.
    if (Pipe(now.pipe) != Pipe::kS)
      reads[Pipe(now.pipe) != Pipe::kV].Set(access.begin, access.end, now);
  } else if (access.area->region.role != Role::kInput || !access.accesses.writes.Empty()) {
    reads[0].Visit(access.First(), access.Last(), [&](size_t begin, size_t end, Stamp last) {
      if (last && last.core != now.core) reads[1].Set(begin, end, last);
    });
    reads[0].Set(access.First(), access.Last(), now);
  }
}

void SpoilEarlyReads(const Access& access, Stamp read, std::vector<Substitute>& substitutes) {
  auto [early, last] = execution->first->earlyReads.equal_range(read.Bits());
  for (; early != last; ++early) {
    const auto& [cause, begin, end] = early->second;
    if (!execution->spoilt.count(cause)) continue;
    substitutes.push_back({std::max(begin - access.memory, access.begin),
                           std::min(end - access.memory, access.end), execution->poison});
  }
}

std::vector<Substitute> CheckRead(const Access& access, bool atomic) {
  const Stamp now = core->call;
  const char poison = execution->poison;
  std::vector<Substitute> substitutes;
  const int32_t operand = access.Operand();
  const bool initialised = access.area && access.area->region.initialised;
  const auto check = [&](int64_t begin, int64_t end, Stamp write) {
    const auto what = [&](const char* text) {
      return "it reads " + access.Bytes(begin, end) + text;
    };
    if (write ? write.garbage : !initialised) {
      const char* text = write ? ", which another call left undefined" : ", which nobody wrote";
      const bool spoilt =
          Doubt(Kind::kUninitialised, now, write, operand, [&] { return what(text); });
      substitutes.push_back({begin, end, spoilt ? poison : '\0'});
    } else if (Conflicts(write, atomic) && Doubt(KindOf(write), now, write, operand, [&] {
                 return what(" in no order with ") + WriteName(write, "a write of them");
               })) {
      substitutes.push_back({begin, end, poison});
    }
  };
  Shadow& beforeAtomics = access.accesses.beforeAtomics;
  const auto checkWrites = [&](int64_t begin, int64_t end, Stamp write) {
    check(begin, end, write);
    if (!atomic) return;
    if (write.atomic) {
      beforeAtomics.Visit(begin, end, [&](int64_t first, int64_t last, Stamp plain) {
        if (plain && !plain.garbage) check(first, last, plain);
      });
    } else if (write) {
      beforeAtomics.Set(begin, end, write);
    }
  };
  access.accesses.writes.Visit(access.First(), access.Last(), checkWrites);
  if (access.Leaves()) CheckOverread(access, substitutes);
  if (execution->first) SpoilEarlyReads(access, now, substitutes);
  if (execution->first && core->threads) {
    Stamp merged = now;
    merged.tick = core->firstThreadTick;
    SpoilEarlyReads(access, merged, substitutes);
  }
  if (!atomic) RecordRead(access);
  return substitutes;
}

// Each core's data cache writes whole lines back, so the last one wins.
void CheckCacheLines(const Access& access) {
  if (!IsChip(Chip::k910B)) return;
  const size_t begin = access.First() / kCacheLineBytes;
  const size_t end = RoundUp(access.Last(), kCacheLineBytes) / kCacheLineBytes;
  access.accesses.cacheLines.Visit(begin, end, [&](size_t, size_t, Stamp earlier) {
    if (!earlier || earlier.core == core->index || IsComplete(earlier)) return;
    const std::string line = access.Bytes(begin * kCacheLineBytes, (begin + 1) * kCacheLineBytes);
    Record({Kind::kRace, "two cores write scalars to one cache line, " + line + ", so one is lost",
            core->call, earlier});
  });
  access.accesses.cacheLines.Set(begin, end, core->call);
}

void CheckWrite(const Access& access, Stamp now) {
  Area* area = access.area;
  if (area && area->region.initialised && area->before.empty())
    area->before.assign(area->Begin(), area->Begin() + area->region.bytes);
  const auto check = [&](int64_t begin, int64_t end, Stamp earlier, bool writes) {
    if (!Conflicts(earlier, now.atomic)) return;
    if (!writes && earlier.core == now.core && Pipe(earlier.pipe) == Pipe::kS) return;
    // Threads that scatter may share an index, and then any of their values will do.
    if (writes && core->threads && earlier.site == now.site) return;
    char* at = access.memory + begin;
    pending.overwrites.push_back({{at, {at, at + (end - begin)}},
                                  now,
                                  earlier,
                                  writes,
                                  access.Operand(),
                                  access.Bytes(begin, end)});
    execution->unsettled = true;
  };
  Accesses& accesses = access.accesses;
  accesses.writes.Visit(access.First(), access.Last(), [&](size_t begin, size_t end, Stamp write) {
    if (area && !write) Progress();
    check(begin, end, write, true);
  });
  for (const Shadow& reads : accesses.reads) {
    reads.Visit(access.First(), access.Last(),
                [&](size_t begin, size_t end, Stamp read) { check(begin, end, read, false); });
  }
  accesses.writes.Set(access.First(), access.Last(), now);
  if (area && Pipe(now.pipe) == Pipe::kS && !now.atomic) CheckCacheLines(access);
}

void Judge(const Overwrite& overwrite) {
  const auto& [old, write, earlier, earlierWrites, operand, what] = overwrite;
  size_t first = 0, last = old.bytes.size();
  while (first < last && old.at[first] == old.bytes[first]) ++first;
  while (first < last && old.at[last - 1] == old.bytes[last - 1]) --last;
  if (first == last) return;
  const Kind kind = KindOf(earlier);
  if (earlierWrites) {
    const std::string message =
        "it writes " + what + " in no order with " + WriteName(earlier, "another write of them");
    if (Doubt(kind, write, earlier, operand, [&] { return message; }))
      std::fill(old.at + first, old.at + last, execution->poison);
    return;
  }
  const std::string message =
      "it reads " + what + " in no order with " + WriteName(earlier, "a write of them");
  Doubt(kind, earlier, write, operand, [&] { return message; });
  if (execution->first || execution->earlyReads.size() >= kMostEarlyReads) return;
  const Cause cause{kind, uint16_t(earlier.site), uint16_t(write.site), operand};
  execution->earlyReads.insert({earlier.Bits(), {cause, old.at + first, old.at + last}});
}

// Holds zeros where the access leaves global memory.
char* CopyOf(const Access& access) {
  // A length or an index that wrapped around would take gigabytes of such copies.
  if (access.area && (access.begin < -kNearby || access.end > access.highest + kNearby))
    Fail(Kind::kBounds, "%s", access.Overrun("uses").c_str());
  char* copy = pending.copies.emplace_back(access.end - access.begin).data();
  execution->unsettled = true;
  if (access.First() < access.Last()) {
    std::copy(access.memory + access.First(), access.memory + access.Last(),
              copy + (access.First() - access.begin));
  }
  return copy;
}

void Apply(const std::vector<Substitute>& substitutes, char* to, int64_t begin, int64_t end) {
  for (const Substitute& substitute : substitutes) {
    const int64_t first = std::max(substitute.begin, begin), last = std::min(substitute.end, end);
    if (first < last) std::fill(to + (first - begin), to + (last - begin), substitute.value);
  }
}

char* Store(const Access& access, Stamp now, int64_t slack = 0) {
  if (access.begin < access.lowest || access.end > access.highest + slack)
    Report(Kind::kBounds, "%s", access.Overrun("writes").c_str());
  CheckWrite(access, now);
  if (!access.area || !access.Leaves()) return access.memory + access.begin;
  char* copy = CopyOf(access);
  if (access.First() < access.Last()) {
    pending.writeBacks.emplace_back(access.memory + access.First(),
                                    copy + (access.First() - access.begin),
                                    access.Last() - access.First());
  }
  return copy;
}

// Nothing can be wrong with such a read, and it is the commonest access of threads.
bool IsInUntouchedInput(const void* at, size_t bytes) {
  const std::vector<Area>& areas = execution->setting.areas;
  for (size_t i = 0; i < areas.size(); ++i) {
    const Region& region = areas[i].region;
    const size_t offset = uintptr_t(at) - uintptr_t(region.begin);
    if (offset >= region.bytes) continue;
    return bytes <= region.bytes - offset && region.role == Role::kInput && region.initialised &&
           execution->accesses[i].writes.Empty();
  }
  return false;
}

}  // namespace

const void* Read(const void* at, size_t bytes, const void* tensor) {
  if (bytes == 0) return at;
  // A kernel's own `__gm__` tables are global memory too.
  const Range& image = execution->setting.image.all;
  if (image.Holds(at) && image.Holds(static_cast<const char*>(at) + bytes - 1)) return at;
  const Access access = Locate(at, bytes, tensor);
  SynchroniseAutomatically(access, at, false);
  const std::vector<Substitute> substitutes = CheckRead(access, false);
  if (substitutes.empty() && !(access.area && access.Leaves())) return access.memory + access.begin;
  char* copy = CopyOf(access);
  Apply(substitutes, copy, access.begin, access.end);
  return copy;
}

void* Write(void* at, size_t bytes, const void* tensor) {
  if (bytes == 0) return at;
  const Access access = Locate(at, bytes, tensor);
  SynchroniseAutomatically(access, at, true);
  return Store(access, core->call);
}

void* WriteBlocks(void* at, size_t bytes, const void* tensor) {
  if (bytes == 0) return at;
  const Access access = Locate(at, bytes, tensor);
  return Store(access, core->call, access.area ? kBlockBytes - 1 : 0);
}

void* Update(void* at, size_t bytes, const void* tensor) {
  if (bytes == 0) return at;
  const Access access = Locate(at, bytes, tensor);
  Access inside = access;
  inside.begin = access.First();
  inside.end = access.Last();
  const std::vector<Substitute> substitutes = CheckRead(inside, true);
  Stamp now = core->call;
  now.atomic = true;
  char* place = Store(access, now, Pipe(now.pipe) == Pipe::kMte3 ? kBlockBytes - 1 : 0);
  Apply(substitutes, place, access.begin, access.end);
  return place;
}

void Clobber(void* at, size_t bytes) {
  if (bytes == 0) return;
  Stamp now = core->call;
  now.garbage = true;
  std::memset(Store(Locate(at, bytes, nullptr), now), 0, bytes);
}

void DoubtValues(Kind kind, void* values, size_t bytes, const char* why) {
  if (Doubt(kind, core->call, {}, 0, [&] { return why; }))
    std::memset(values, execution->poison, bytes);
}

bool EqualsByChance(const void* element, size_t bytes) {
  const auto* first = static_cast<const char*>(element);
  if (size_t(std::count(first, first + bytes, execution->poison)) != bytes) return false;
  execution->comparedPoison = true;
  return execution->equalsByChance;
}

void Lend(const void* at) {
  std::copy_backward(core->lent.begin(), core->lent.end() - 1, core->lent.end());
  core->lent[0] = at;
}

size_t Remaining(const void* at) {
  if (IsUnifiedBuffer(at))
    return std::max<int64_t>(int64_t{BufferOf(at).end} - OffsetInUnifiedBuffer(at), 0);
  const Area* area = NearestArea(at, 0);
  return area ? area->Begin() + area->region.bytes - static_cast<const char*>(at) : 0;
}

// The kernel makes the access itself when this returns, so no copy can stand in.
void RawAccess(void* at, size_t bytes, bool writes, const void* frame) {
  if (!writes && core->threads && IsInUntouchedInput(at, bytes)) return;
  const bool lent = std::count(core->lent.begin(), core->lent.end(), at);
  if (core->callDepth++ == 0)
    core->call = StampHere(lent ? "operator()" : "a pointer", core->rawPipe, frame);
  const Access access = Locate(at, bytes, nullptr);
  if (lent) SynchroniseAutomatically(access, at, writes);
  char* first = access.memory + access.First();
  char* last = access.memory + access.Last();
  if (writes) {
    if (access.area && access.Leaves()) Fail(Kind::kBounds, "%s", access.Overrun("writes").c_str());
    Store(access, core->call);
    std::vector<Saved>& restores = pending.restores;
    const auto overlaps = [&](const Saved& saved) {
      return saved.at < last && first < saved.at + saved.bytes.size();
    };
    restores.erase(std::remove_if(restores.begin(), restores.end(), overlaps), restores.end());
  } else if (access.area && access.Leaves()) {
    // Those bytes are not the launch's, so no replay can spoil them.
    Fail(Kind::kBounds, "%s", access.Overrun("reads").c_str());
  } else if (const auto substitutes = CheckRead(access, false); !substitutes.empty()) {
    pending.restores.push_back({first, {first, last}});
    execution->unsettled = true;
    Apply(substitutes, first, access.begin, access.end);
  }
  --core->callDepth;
}

void Settle() {
  execution->unsettled = false;
  for (auto saved = pending.restores.rbegin(); saved != pending.restores.rend(); ++saved)
    std::copy(saved->bytes.begin(), saved->bytes.end(), saved->at);
  for (const auto& [to, from, bytes] : pending.writeBacks) std::memcpy(to, from, bytes);
  for (const Overwrite& overwrite : pending.overwrites) Judge(overwrite);
  pending.restores.clear();
  pending.writeBacks.clear();
  pending.overwrites.clear();
  pending.copies.clear();
}

}  // namespace opcov::aicore
