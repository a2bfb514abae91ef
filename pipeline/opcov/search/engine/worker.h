// Runs the operator in a child process, and says how and where it crashed or hung.
#pragma once

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <new>
#include <optional>

#include "input.h"

namespace opcov::search {

// Makes an object that outlives the child processes that write to it.
template <typename T>
T& NewShared() {
  void* memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) GiveUp("There is not enough memory for the search");
  return *new (memory) T;
}

struct Stop {
  int signal = 0;  // SIGALRM for a hang, and 0 if the operator ended the process.
  // The innermost frame in the operator's own libraries.
  uintptr_t offset = 0;
  char library[64] = "-";
};

inline std::ostream& operator<<(std::ostream& out, const Stop& stop) {
  return out << stop.signal << ' ' << stop.library << ' ' << stop.offset;
}

class Worker {
 public:
  // How long a call may take, in ticks of 10 ms. Ticks that fall due while the process waits for
  // a core count as one, so a busy machine does not make a hang.
  enum Patience { kHasty = 3, kPatient = 100 };

  // Returns nothing if `work` came to its end.
  template <typename Work>
  static std::optional<Stop> Run(Work work, Patience patience) {
    *report_ = {};
    patience_ = patience;
    const pid_t child = fork();
    if (child < 0) GiveUp("Could not start a process");
    if (child == 0) {
      Watch();
      work();
      report_->finished = true;
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (report_->finished) return std::nullopt;
    if (WIFSIGNALED(status)) report_->stop.signal = WTERMSIG(status);
    return report_->stop;
  }

  // Tells the watchdog that the last call has returned.
  static void Progress() { ticks_ = 0; }

 private:
  static constexpr timeval kTick = {0, 10'000};
  static constexpr rlim_t kMaxHeap = rlim_t{2} << 30;

  struct Report {
    Stop stop;
    bool finished = false;
  };

  static void Watch() {
    static char stack_space[1 << 16];
    const stack_t stack{stack_space, 0, sizeof stack_space};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_handler = OnSignal;
    action.sa_flags = SA_ONSTACK | SA_RESTART;
    for (int signal : {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGALRM}) {
      sigaction(signal, &action, nullptr);
    }
    const rlimit heap{kMaxHeap, kMaxHeap}, no_core{0, 0};
    setrlimit(RLIMIT_DATA, &heap);
    setrlimit(RLIMIT_CORE, &no_core);
    const itimerval timer{kTick, kTick};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }

  static void OnSignal(int signal) {
    if (signal == SIGALRM && (ticks_ = ticks_ + 1) < patience_) return;
    Stop& stop = report_->stop;
    stop.signal = signal;
    void* frames[64];
    const int depth = backtrace(frames, 64);
    // After this handler and the kernel's trampoline comes the instruction that was running.
    constexpr int kInterrupted = 2;
    for (int index = kInterrupted; index < depth; ++index) {
      Dl_info place;
      if (dladdr(frames[index], &place) == 0 || place.dli_fname == nullptr) continue;
      const char* name = std::strstr(place.dli_fname, "/libcust_");
      if (name == nullptr) continue;
      std::strncpy(stop.library, name + 1, sizeof stop.library - 1);
      // A return address lies just after its call.
      stop.offset = static_cast<char*>(frames[index]) - static_cast<char*>(place.dli_fbase) -
                    (index > kInterrupted);
      break;
    }
    _exit(1);
  }

  // The first backtrace loads a library, which a signal handler must not do.
  static Report* Prepare() {
    void* frame;
    backtrace(&frame, 1);
    return &NewShared<Report>();
  }

  inline static Report* const report_ = Prepare();
  inline static Patience patience_ = kPatient;
  inline static volatile sig_atomic_t ticks_ = 0;
};

}  // namespace opcov::search
