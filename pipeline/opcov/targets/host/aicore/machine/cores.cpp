// Cores are coroutines. One runs until it ends, waits or stalls, so every run is the same.
#include <signal.h>
#include <sys/mman.h>

#include <cstdlib>
#include <list>

#include "machine/state.h"

namespace opcov::aicore {
namespace {

constexpr size_t kStackBytes = 8 << 20, kGuardBytes = 1 << 20;
// A core that makes no progress for this long may be polling for another.
constexpr uint64_t kStepsOfATurn = 1 << 22;
constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

std::vector<Range> spareStacks;

Range TakeStack() {
  if (spareStacks.empty()) {
    auto* room = static_cast<char*>(mmap(nullptr, kStackBytes + 2 * kGuardBytes, PROT_NONE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    mprotect(room + kGuardBytes, kStackBytes, PROT_READ | PROT_WRITE);
    const auto begin = reinterpret_cast<uintptr_t>(room + kGuardBytes);
    return {begin, begin + kStackBytes};
  }
  const Range stack = spareStacks.back();
  spareStacks.pop_back();
  return stack;
}

void RunBlock() {
  const Launch& launch = CurrentLaunch();
  // The kernel may read only its own stack and the launch's regions.
  auto** arguments = static_cast<void**>(__builtin_alloca(sizeof(void*) * launch.argumentCount));
  std::copy_n(launch.arguments, launch.argumentCount, arguments);
  builtIns = {{0, 0, 0}, {}, {core->index, 0, 0}, launch.blocks};
  launch.entry(arguments);
  Settle();
  CheckFlagsDrain();
  Progress();
  core->done = true;
}

void Start(Core& fresh, uint32_t index) {
  fresh.index = index;
  fresh.stack = TakeStack();
  fresh.buffers[0].end = CurrentLaunch().unifiedBufferBytes;
  getcontext(&fresh.context);
  fresh.context.uc_stack = {reinterpret_cast<void*>(fresh.stack.begin), 0, kStackBytes};
  fresh.context.uc_link = &execution->scheduler;
  makecontext(&fresh.context, RunBlock, 0);
}

bool CanRun(const Core& candidate) {
  if (!candidate.waitsOn) return true;
  return execution->channels[*candidate.waitsOn].signals >=
         candidate.awaited.at(*candidate.waitsOn);
}

// Turns a kernel's crash into a finding, for as long as it lives.
class CrashHandlers {
 public:
  CrashHandlers() {
    // A timeout's handler runs on this stack too, and calls exit() in the middle of a kernel. So
    // the stack has no destructor, and the hooks let go before the kernel's counters are saved.
    static char room[1 << 18];
    [[maybe_unused]] static const int once = std::atexit([] { core = nullptr; });
    const stack_t stack{room, 0, sizeof room};
    sigaltstack(&stack, &outerStack_);
    struct sigaction action{};
    action.sa_sigaction = Handle;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (int signal : kSignals) sigaction(signal, &action, &outer_[signal]);
    running_ = true;
  }

  ~CrashHandlers() {
    running_ = false;
    for (int signal : kSignals) sigaction(signal, &outer_[signal], nullptr);
    sigaltstack(&outerStack_, nullptr);
  }

 private:
  static void Handle(int signal, siginfo_t* info, void* context) {
    if (!running_ || core == nullptr) {
      // It is the test's own crash, and will happen again.
      sigaction(signal, &outer_[signal], nullptr);
      return;
    }
    const mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __x86_64__
    const uintptr_t pc = registers.gregs[REG_RIP], frame = registers.gregs[REG_RBP];
#else
    const uintptr_t pc = registers.pc, frame = registers.regs[29];
#endif
    const Stamp place =
        core->callDepth ? core->call : StampHere("", Pipe::kS, reinterpret_cast<void*>(frame), pc);
    if (signal == SIGFPE) {
      execution->lack = {{}, "an integer division by zero, which traps on this CPU", place};
      Stop(End::kLacking);
    }
    const uintptr_t address = reinterpret_cast<uintptr_t>(info->si_addr);
    const bool overflow = core->stack.begin - address <= kGuardBytes;
    Record({Kind::kBounds, overflow ? "the stack overflows" : "the kernel crashes", place});
    Stop(End::kFault);
  }

  static inline struct sigaction outer_[NSIG];
  static inline thread_local bool running_ = false;
  stack_t outerStack_;
};

class Scheduler {
 public:
  explicit Scheduler(const std::vector<uint32_t>& blocks) : blocks_(blocks) {}

  ~Scheduler() {
    for (const Core& left : live_) spareStacks.push_back(left.stack);
  }

  void Run() {
    while (execution->end == End::kFinished && (next_ < blocks_.size() || !live_.empty())) {
      // Blocks beyond the number of cores start only as others end.
      if (next_ < blocks_.size() && live_.size() < CurrentLaunch().vectorCores)
        Start(live_.emplace_front(), blocks_[next_++]);
      const auto chosen = std::find_if(live_.begin(), live_.end(), CanRun);
      if (chosen == live_.end()) return ReportDeadlock();
      Resume(*chosen);
      if (chosen->done) {
        spareStacks.push_back(chosen->stack);
        live_.erase(chosen);
        resident_ = nullptr;
      } else {
        live_.splice(live_.end(), live_, chosen);
      }
    }
  }

 private:
  void Resume(Core& chosen) {
    if (resident_ != &chosen) {
      char* buffer = UnifiedBuffer(0);
      if (resident_) resident_->savedBuffer.assign(buffer, buffer + resident_->buffers[0].end);
      std::copy(chosen.savedBuffer.begin(), chosen.savedBuffer.end(), buffer);
      resident_ = &chosen;
    }
    execution->nextPause = execution->steps + kStepsOfATurn;
    core = &chosen;
    swapcontext(&execution->scheduler, &chosen.context);
    core = nullptr;
  }

  void ReportDeadlock() const {
    const Launch& launch = CurrentLaunch();
    const std::string reason = next_ < blocks_.size()
                                   ? Format("%u blocks cannot all run at once on %u cores",
                                            launch.blocks, launch.vectorCores)
                                   : Format("%zu of %u cores wait for others that never signal",
                                            live_.size(), launch.blocks);
    Record({Kind::kSync, "it waits for ever: " + reason, live_.front().call});
    execution->end = End::kFault;
  }

  const std::vector<uint32_t>& blocks_;
  size_t next_ = 0;
  std::list<Core> live_;
  Core* resident_ = nullptr;  // Whose data is in the unified buffer.
};

}  // namespace

void Execute(Execution& pass, const std::vector<uint32_t>& blocks) {
  MapUnifiedBuffer();
  const CrashHandlers handlers;
  execution = &pass;
  Scheduler(blocks).Run();
  execution = nullptr;
}

void Yield() {
  Settle();
  const BuiltIns own = builtIns;
  swapcontext(&core->context, &execution->scheduler);
  builtIns = own;
}

void Progress() {
  execution->longestIdle =
      std::max(execution->longestIdle, execution->steps - execution->lastProgress);
  execution->lastProgress = execution->steps;
  execution->nextPause = execution->steps + kStepsOfATurn;
}

void Pause() {
  if (execution->steps - execution->lastProgress <= execution->patience) {
    Yield();
    if (core->threads) PauseThread();
    return;
  }
  Record({Kind::kSync, "it never ends: a loop goes on and writes nothing new",
          StampHere("", Pipe::kS, __builtin_frame_address(0))});
  Stop(End::kEndless);
}

void Hang(const char* why) {
  Report(Kind::kSync, "%s", why);
  Stop(End::kEndless);
}

void Stop(End end) {
  Settle();
  execution->end = end;
  setcontext(&execution->scheduler);
  __builtin_unreachable();
}

}  // namespace opcov::aicore
