// Runs the operator in a child process, and says how and where it crashed or hung.
#pragma once

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <new>
#include <optional>

#include "crash.h"

// Null unless the engine is linked with the sanitizers.
extern "C" {
__attribute__((weak)) const char* __asan_get_report_description();
__attribute__((weak)) void __ubsan_get_current_report_data(const char** check, const char** message,
                                                           const char** file, unsigned* line,
                                                           unsigned* column, char** address);
}

namespace opcov::search {

// Makes an object that outlives the child processes that write to it.
template <typename T>
T& NewShared() {
  void* memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) GiveUp("There is not enough memory for the search");
  return *new (memory) T;
}

class Worker {
 public:
  // How long a call may take, in ticks of 10 ms. Ticks that fall due while the process waits for
  // a core count as one, so a busy machine does not make a hang.
  enum Patience { kHasty = 3, kPatient = 100 };

  // Told of undefined behaviour, after which the call can go on. Returns whether it should.
  inline static std::function<bool(const Crash&)> on_undefined = [](const Crash&) { return false; };

  // A number that changes whenever the operator's own code runs.
  inline static std::function<int64_t()> activity = [] { return 0; };

  // Returns nothing if `work` came to its end.
  template <typename Work>
  static std::optional<Crash> Run(Work work, Patience patience) {
    *report_ = {};
    patience_ = patience + (__asan_get_report_description ? kSanitizedAllowance : 0);
    rusage ended;
    getrusage(RUSAGE_CHILDREN, &ended);
    earlier_seconds_ = Seconds(ended) + OwnSeconds();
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
    if (WIFSIGNALED(status)) report_->crash.signal = WTERMSIG(status);
    report_->crash.Identify();
    return report_->crash;
  }

  // Tells the watchdog that the last call has returned.
  static void Progress() { ticks_ = 0; }

  // In a worker: the CPU time of the engine and of all its workers.
  static double CpuSeconds() { return earlier_seconds_ + OwnSeconds(); }

  static void OnSanitizer(const char* check, const char* message, bool fatal) {
    Crash crash;
    crash.signal = Crash::kSanitizer;
    crash.check.Set(check);
    crash.message.Set(message);
    crash.Locate();
    crash.Identify();
    if (!fatal && on_undefined(crash)) return;
    report_->crash = crash;
    _exit(1);
  }

 private:
  static constexpr int kSanitizedAllowance = 10;
  static constexpr timeval kTick = {0, 10'000};
  static constexpr rlim_t kMaxHeap = rlim_t{1} << 30;

  struct Report {
    Crash crash;
    bool finished = false;
  };

  static double Seconds(const rusage& usage) {
    return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
           (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  }

  static double OwnSeconds() {
    rusage own;
    getrusage(RUSAGE_SELF, &own);
    return Seconds(own);
  }

  static void Watch() {
    static char stack_space[1 << 16];
    const stack_t stack{stack_space, 0, sizeof stack_space};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = OnSignal;
    action.sa_flags = SA_ONSTACK | SA_RESTART | SA_SIGINFO;
    sigaddset(&action.sa_mask, SIGALRM);
    for (int signal : {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGALRM}) {
      sigaction(signal, &action, nullptr);
    }
    const rlimit heap{kMaxHeap, kMaxHeap}, no_core{0, 0};
    // The address sanitizer maps terabytes, and has a limit of its own.
    if (__asan_get_report_description == nullptr) setrlimit(RLIMIT_DATA, &heap);
    setrlimit(RLIMIT_CORE, &no_core);
    const itimerval timer{kTick, kTick};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }

  static void OnSignal(int signal, siginfo_t* info, void*) {
    if (signal == SIGALRM) {
      ticks_ = ticks_ + 1;
      if (ticks_ == patience_ / 2) halfway_ = activity();
      if (ticks_ < patience_) return;
    }
    Crash& crash = report_->crash;
    crash.signal = signal;
    crash.looping = signal == SIGALRM && activity() != halfway_;
    crash.near_null = signal == SIGSEGV && info->si_code == SEGV_MAPERR &&
                      reinterpret_cast<uintptr_t>(info->si_addr) < 4096;
    // After Locate, this handler and the kernel's trampoline comes the instruction that was
    // running. The address sanitizer adds its own backtrace function.
    crash.Locate(3 + (__asan_get_report_description != nullptr));
    _exit(1);
  }

  // The first backtrace loads a library, which a signal handler must not do.
  static Report* Prepare() {
    void* frame;
    backtrace(&frame, 1);
    return &NewShared<Report>();
  }

  inline static Report* const report_ = Prepare();
  inline static int patience_ = kPatient;
  inline static volatile sig_atomic_t ticks_ = 0;
  inline static int64_t halfway_ = 0;
  inline static double earlier_seconds_ = 0;
};

}  // namespace opcov::search
