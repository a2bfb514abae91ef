// A core's threads run one after another on its stack. Only one that must wait costs more: its
// part of the stack is copied away, and back when it goes on.
#include <cstring>

#include "machine/state.h"

namespace opcov::aicore {

BuiltIns builtIns;

struct Thread {
  enum State : uint8_t { kReady, kAtWarpCall, kAtBarrier, kDone } state = kReady;
  bool metWarp = false;
  bool loopedBack = false;  // On its way to the warp call.
  uint32_t tick = 0;
  Stamp place{};  // Where it last waited.
  uint64_t value = 0;
  std::vector<char> stack;
  void* registers[5];
};

struct ThreadBlock {
  void (*body)(const void*);
  const void* closure;
  std::vector<Thread> threads;
  size_t running = 0;
  WarpValues meeting{};
  void* registers[5];
};

namespace {

// Above the threads' frames, it keeps room for the calls that copy them back, and for a signal.
constexpr size_t kGapBytes = 32 << 10;

Thread& Running() { return core->threads->threads[core->threads->running]; }

std::pair<Thread*, Thread*> WarpOf(size_t index) {
  std::vector<Thread>& threads = core->threads->threads;
  const size_t first = index / kWarpLanes * kWarpLanes;
  return {threads.data() + first, threads.data() + std::min(first + kWarpLanes, threads.size())};
}

// Each thread has a tick of its own between two barriers, which tells its accesses apart.
void RenewTick(Thread& thread) {
  if (thread.tick <= core->orderedTick) thread.tick = ++core->tick;
  core->threadTick = thread.tick;
}

// The built-in jumps make no system call, as swapcontext does. They cannot share a function.
[[noreturn, gnu::noinline]] void JumpTo(void** registers) { __builtin_longjmp(registers, 1); }

[[noreturn, gnu::noinline]] void RunBody() {
  core->threads->body(core->threads->closure);
  Running().state = Thread::kDone;
  JumpTo(core->threads->registers);
}

[[noreturn, gnu::noinline]] void StartThread() {
  core->threadBase = static_cast<char*>(__builtin_alloca(kGapBytes));
  RunBody();
}

[[noreturn, gnu::noinline]] void SaveThread() {
  Running().stack.assign(static_cast<char*>(__builtin_frame_address(0)), core->threadBase);
  JumpTo(core->threads->registers);
}

[[gnu::noinline]] void Suspend(Thread::State state) {
  Settle();
  Running().state = state;
  if (__builtin_setjmp(Running().registers) == 0) SaveThread();
}

[[gnu::noinline]] void Enter(Thread& thread) {
  if (__builtin_setjmp(core->threads->registers) != 0) return;
  if (thread.stack.empty()) StartThread();
  std::memcpy(core->threadBase - thread.stack.size(), thread.stack.data(), thread.stack.size());
  JumpTo(thread.registers);
}

void RunThread(Thread& thread) {
  const uint32_t index = core->threads->running = &thread - core->threads->threads.data();
  const Dim3& shape = builtIns.blockDim;
  builtIns.threadIdx = {index % shape.x, index / shape.x % shape.y, index / shape.x / shape.y};
  builtIns.lane = index % kWarpLanes;
  RenewTick(thread);
  Enter(thread);
  if (execution->unsettled) Settle();
}

// Unoptimised code lies in the order of its source.
bool Precedes(Stamp one, Stamp other) {
  const auto &a = execution->setting.sites[one.site].frames,
             &b = execution->setting.sites[other.site].frames;
  const auto outermost = [](const auto& frames) {
    return std::make_reverse_iterator(std::find(frames.begin(), frames.end(), 0));
  };
  return one.site != other.site &&
         std::lexicographical_compare(outermost(a), a.rend(), outermost(b), b.rend());
}

// Lanes that a branch has parted join again after it, so those at the earliest call go first.
bool ReleaseWarpCall(Thread* begin, Thread* end) {
  const Thread* first = nullptr;
  for (Thread* lane = begin; lane != end; ++lane) {
    if (lane->state == Thread::kReady) return false;
    if (lane->state == Thread::kAtWarpCall && (!first || Precedes(lane->place, first->place)))
      first = lane;
  }
  if (first == nullptr) return false;
  WarpValues& meeting = core->threads->meeting = {};
  for (Thread* lane = begin; lane != end; ++lane) {
    if (lane->state != Thread::kAtWarpCall) continue;
    if (lane->place.site == first->place.site) {
      lane->state = Thread::kReady;
      meeting.active |= 1u << (lane - begin);
      meeting.values[lane - begin] = lane->value;
    } else if (first->loopedBack && !lane->loopedBack) {
      // Which go first depends on whether this lane has left the loop.
      execution->lack = {{}, "warp calls in a loop that lanes take differently", first->place};
      Stop(End::kLacking);
    }
  }
  return true;
}

void RunWarp(size_t first) {
  const auto [begin, end] = WarpOf(first);
  do {
    for (Thread* lane = begin; lane != end; ++lane) {
      if (lane->state == Thread::kReady) RunThread(*lane);
    }
  } while (ReleaseWarpCall(begin, end));
}

// Returns whether any thread is left.
bool ReleaseBarrier(std::vector<Thread>& threads) {
  const auto count = [&](Thread::State state) -> size_t {
    return std::count_if(threads.begin(), threads.end(),
                         [=](const Thread& thread) { return thread.state == state; });
  };
  const size_t ended = count(Thread::kDone), waiting = count(Thread::kAtBarrier);
  if (ended + waiting < threads.size()) return true;
  for (Thread& thread : threads) {
    if (thread.state != Thread::kAtBarrier) continue;
    thread.state = Thread::kReady;
    if (ended == 0) continue;
    Record({Kind::kSync,
            Format("it waits for ever: %zu of the %zu threads have ended", ended, threads.size()),
            thread.place});
    Stop(End::kFault);
  }
  core->orderedTick = core->tick;
  return waiting > 0;
}

Stamp PlaceInThread(const char* name) {
  const Call call(name, Pipe::kV);
  if (!core->threads) Fail(Kind::kLaunch, "only a SIMT function may call it");
  return core->call;
}

}  // namespace

void RunThreads(Dim3 shape, void (*body)(const void*), const void* closure) {
  const RawPipe pointers(Pipe::kV);
  const uint32_t tick = core->firstThreadTick = core->orderedTick = core->tick;
  builtIns.blockDim = shape;
  core->threads = std::make_shared<ThreadBlock>(ThreadBlock{body, closure});
  std::vector<Thread>& threads = core->threads->threads;
  threads.resize(shape.x * shape.y * shape.z);
  do {
    for (size_t first = 0; first < threads.size(); first += kWarpLanes) RunWarp(first);
  } while (ReleaseBarrier(threads));
  core->threads.reset();
  core->threadTick = 0;
  core->threadBase = nullptr;
  ++core->tick;
  // Which thread made an access no longer matters, and takes much room.
  const auto merged = [&](Stamp stamp) {
    if (stamp.core == core->index && stamp.tick > tick) stamp.tick = tick;
    return stamp;
  };
  for (Accesses& accesses : execution->accesses) {
    for (Shadow* shadow : {&accesses.writes, &accesses.reads[0], &accesses.reads[1]})
      shadow->Coarsen(merged);
  }
}

void AwaitThreads(const char* call) {
  const Stamp place = PlaceInThread(call);
  Running().place = place;
  Suspend(Thread::kAtBarrier);
}

const WarpValues& MeetWarp(const char* call, uint64_t value) {
  const Stamp place = PlaceInThread(call);
  Thread& thread = Running();
  thread.loopedBack = thread.place && !Precedes(thread.place, place);
  thread.place = place;
  thread.value = value;
  thread.metWarp = true;
  Suspend(Thread::kAtWarpCall);
  return core->threads->meeting;
}

void PauseThread() { Suspend(Thread::kReady); }

bool MetInWarp(Stamp earlier) {
  if (!Running().metWarp) return false;
  const auto [begin, end] = WarpOf(core->threads->running);
  return std::any_of(begin, end, [&](const Thread& lane) { return lane.tick == earlier.tick; });
}

void HandOver() {
  std::vector<Clock>& handed = execution->handedOver;
  handed.resize(std::max<size_t>(handed.size(), core->index + 1));
  handed[core->index].fill(core->orderedTick = core->tick);
  if (core->threads) RenewTick(Running());
}

void TakeOver() { MergeCores(core->known, execution->handedOver); }

}  // namespace opcov::aicore
