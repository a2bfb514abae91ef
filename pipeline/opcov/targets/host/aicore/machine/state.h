// The state of a launch, which the machine's parts share.
#pragma once

#include <ucontext.h>

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>

#include "machine/shadow.h"
#include "opcov/threads.h"

namespace opcov::aicore {

// For each pipe, the tick up to which its accesses are known to be complete.
using Clock = std::array<uint32_t, kPipes>;

struct Range {
  uintptr_t begin = 0, end = 0;
  bool Holds(const void* at) const { return reinterpret_cast<uintptr_t>(at) - begin < end - begin; }
};

// The kernel's shared library.
struct Image {
  std::string path;
  uintptr_t base = 0;
  Range all, writable;
};

// A call's name, and the return addresses in the kernel that led to it, innermost first.
struct Site {
  const char* call = "";
  std::array<uint32_t, 14> frames{};
  bool operator==(const Site& other) const { return call == other.call && frames == other.frames; }
};

class Sites {
 public:
  uint16_t Number(const Site& site);
  const Site& operator[](size_t number) const { return sites_[number]; }

  // The numbers last used, by a hash of the frames.
  std::array<std::pair<uint64_t, uint16_t>, 1024> recent{};

 private:
  struct Hash {
    size_t operator()(const Site& site) const;
  };
  std::vector<Site> sites_;
  std::unordered_map<Site, uint16_t, Hash> numbers_;
};

struct Finding {
  Kind kind;
  std::string message;
  Stamp place{}, other{};
};

// Global memory in one piece: a region, or several that overlap.
struct Area {
  Region region;
  // What an initialised area held before the first write, for replays.
  std::vector<char> before;
  char* Begin() const { return static_cast<char*>(region.begin); }
};

struct Accesses {
  Shadow writes;
  // Where the last write was atomic, the last that was not. Other atomics must still wait for it.
  Shadow beforeAtomics;
  // In the unified buffer, by the vector and by the other pipes. In global memory, the last read
  // and the last by another core.
  Shadow reads[2];
  Shadow cacheLines;
};

// Why some bytes are in doubt. It gathers all accesses of the same sites to one tensor or buffer.
struct Cause {
  Kind kind;
  uint16_t site, otherSite;
  int32_t operand = 0;
  bool operator<(const Cause& other) const {
    return std::tie(kind, site, otherSite, operand) <
           std::tie(other.kind, other.site, other.otherSite, other.operand);
  }
};

// A read that a later write may overtake. Only the write shows that, so a replay must be told.
struct EarlyRead {
  Cause cause;
  const char *begin, *end;
};

struct Buffer {
  uint32_t begin = 0, end = 0;
  bool freed = false;
  Clock used{};
};

struct Flag {
  std::deque<Clock> sets;
  // A wait may be issued before its set, since only its own pipe stops.
  std::deque<Stamp> waits;
  Stamp lastSet{};
};

struct Mutex {
  Pipe holder = Pipe::kS;  // The last one.
  Clock released{};
  Stamp held{};
};

struct ThreadBlock;

struct Core {
  uint32_t index = 0;
  ucontext_t context;
  Range stack;
  bool done = false;
  std::vector<char> savedBuffer;

  uint32_t tick = 1;
  std::array<Clock, kPipes> clocks{};
  std::vector<Clock> known;  // Of each other core.
  std::map<std::tuple<Pipe, Pipe, int>, Flag> flags;
  std::array<Mutex, 32> mutexes;
  std::vector<Mutex> turns;  // By the number of a queue's buffer.
  std::map<uint64_t, uint64_t> awaited;
  std::optional<uint64_t> waitsOn;

  Accesses accesses;
  std::vector<Buffer> buffers{1};  // By window. The first stands for no buffer.

  Stamp call{};
  int callDepth = 0;
  Pipe rawPipe = Pipe::kS;
  int vectorFunctions = 0;
  // The register that the current call loads, and by their ticks those whose stores it may
  // overtake.
  const void* loading = nullptr;
  std::vector<std::pair<uint32_t, const void*>> storing;
  std::array<const void*, 4> lent{};

  // While a SIMT function runs: its threads, where their frames begin, and the running one's tick.
  std::shared_ptr<ThreadBlock> threads;
  char* threadBase = nullptr;
  uint32_t threadTick = 0;
  // The tick at which the last such function began, and up to which its threads are in order.
  uint32_t firstThreadTick = 0, orderedTick = 0;

  std::vector<std::pair<void (*)(void*), std::unique_ptr<std::max_align_t[]>>> storage;
};

struct Channel {
  uint64_t signals = 0;
  // What the latest signals tell of each core, each with all earlier ones merged in.
  std::deque<std::vector<Clock>> known;
};

// What all executions of one launch share.
struct Setting {
  const Launch& launch;
  Image image;
  std::vector<Area> areas;  // By address.
  Sites sites;
};

enum class End { kFinished, kFault, kEndless, kLacking };

// One pass over the blocks: the first, or a replay.
struct Execution {
  explicit Execution(Setting& setting) : setting(setting), accesses(setting.areas.size()) {}

  Setting& setting;
  std::vector<Accesses> accesses;  // One for each area.
  std::map<uint64_t, Channel> channels;
  std::vector<Clock> handedOver;  // For each core, the tick of its last fence.
  ucontext_t scheduler;

  // For a replay.
  std::set<Cause> spoilt;
  char poison = 0;
  // Whether a comparison had poison on one side, and whether that is then to equal the other.
  bool comparedPoison = false, equalsByChance = false;
  const Execution* first = nullptr;

  End end = End::kFinished;
  std::vector<Finding> findings;
  Finding lack;
  std::map<Cause, Finding> doubts;
  std::unordered_multimap<uint64_t, EarlyRead> earlyReads;  // By the bits of the read's stamp.
  std::set<uint32_t> doubtingCores;
  // The sites that used a buffer after FreeTensor, each with that buffer.
  std::set<std::pair<uint16_t, int32_t>> lateUses;
  // Whether a core depends on another, so that none can be replayed alone.
  bool entangled = false;

  // A step is about one basic block. Progress is a new byte of global memory, or a block's end.
  uint64_t steps = 0, lastProgress = 0, patience = 0, longestIdle = 0, nextPause = 0;
  // Whether an access has left work for `Settle`.
  bool unsettled = false;
};

// Both are null unless a kernel is running.
inline Execution* execution = nullptr;
inline Core* core = nullptr;

// cores.cpp
void Execute(Execution& pass, const std::vector<uint32_t>& blocks);
void Yield();
void Pause();
void Progress();
[[noreturn]] void Stop(End end);

// calls.cpp
Stamp StampHere(const char* call, Pipe pipe, const void* frame, uintptr_t pc = 0);
void Record(Finding finding);
std::string Format(const char* format, ...) OPCOV_PRINTF(1);

// threads.cpp
// Lets the core's other threads run.
void PauseThread();
bool MetInWarp(Stamp earlier);
inline bool IsOtherThreads(Stamp earlier) {
  return core->threads && earlier.core == core->index && earlier.tick > core->orderedTick &&
         earlier.tick != core->threadTick;
}

// unified_buffer.cpp
constexpr size_t kLargestUnifiedBuffer = 256 << 10;
inline Range windows;
void MapUnifiedBuffer();
Buffer& BufferOf(const void* at);

// memory.cpp
void RawAccess(void* at, size_t bytes, bool writes, const void* frame);
void Settle();

// pipes.cpp
void MergeCores(std::vector<Clock>& into, const std::vector<Clock>& from);
bool IsComplete(Stamp earlier);
void SynchroniseScalar(const Clock& used);
void CheckFlagsDrain();

}  // namespace opcov::aicore
