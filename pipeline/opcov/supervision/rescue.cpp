// Preloaded into the driver. Inside a test program it logs the start and the end, sends the output
// straight to opcov, and saves the coverage counters when a signal would otherwise throw them away.

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

namespace {

constexpr int kFatalSignals[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL, SIGABRT,
                                 SIGTRAP, SIGTERM, SIGALRM, SIGXFSZ};
constexpr unsigned kSecondsToSave = 10;
constexpr unsigned kSecondsToExit = 3;
constexpr int kMaxFrames = 64;

int event_log = -1;
const char* package = nullptr;  // Part of the path of every instrumented library.
pid_t test_process = 0;
char program_path[PATH_MAX];
int first_signal = 0;
__thread bool saving = false;
char handler_stack[1 << 18];  // A stack overflow leaves no room on the usual one.

int LogLibrary(dl_phdr_info* library, size_t, void*) {
  if (strstr(library->dlpi_name, "/libcust_") != nullptr) {
    dprintf(event_log, "library %s\n", library->dlpi_name);
  }
  return 0;
}

// gcov's destructor has the lowest priority, so it is the first entry of a library's fini array.
// Calling it directly saves the counters even if the device runtime's exit handlers hang.
int SaveCounters(dl_phdr_info* library, size_t, void*) {
  if (package == nullptr || strstr(library->dlpi_name, package) == nullptr) return 0;
  for (int i = 0; i < library->dlpi_phnum; ++i) {
    if (library->dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
    auto* entry = reinterpret_cast<ElfW(Dyn)*>(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr);
    for (; entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag != DT_FINI_ARRAY) continue;
      (*reinterpret_cast<void (**)()>(library->dlpi_addr + entry->d_un.d_ptr))();
    }
  }
  return 0;
}

// Frames 0 to 2 are this function, the handler and the kernel's trampoline.
__attribute__((noinline)) void LogStack() {
  void* frames[kMaxFrames];
  const int depth = backtrace(frames, kMaxFrames);
  for (int i = 3; i < depth; ++i) {
    Dl_info place;
    if (dladdr(frames[i], &place) == 0) continue;
    // The program itself goes by the name that it was started with.
    const bool is_program = strcmp(place.dli_fname, program_invocation_name) == 0;
    dprintf(event_log, "frame %#tx %s\n",
            static_cast<char*>(frames[i]) - static_cast<char*>(place.dli_fbase),
            is_program && program_path[0] != '\0' ? program_path : place.dli_fname);
  }
}

void DieOf(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

void OnSignal(int number, siginfo_t* info, void*) {
  // A forked child dies as it would in the contest, so that the score stays the contest's.
  if (getpid() != test_process) return DieOf(number);
  // Saving needs the heap, and fails again if the test corrupted that.
  if (saving) return DieOf(first_signal);
  if (__atomic_exchange_n(&first_signal, number, __ATOMIC_SEQ_CST) != 0) {
    for (;;) pause();  // Another thread is already saving.
  }
  saving = true;
  signal(SIGALRM, SIG_DFL);
  alarm(kSecondsToSave);
  dprintf(event_log, "signal %d %d\n", number, info->si_code);
  dl_iterate_phdr(SaveCounters, nullptr);
  alarm(kSecondsToExit);
  LogStack();
  fflush_unlocked(stdout);
  exit(128 + number);  // Saves the counters of code outside the vendor's libraries.
}

// Drivers print verdicts of their own, and some pass on only the last lines of a test's output.
void BypassDriver() {
  const char* channel = getenv("OPCOV_TEST_OUTPUT");
  if (channel == nullptr) return;
  const int descriptor = atoi(channel);
  dup2(descriptor, STDOUT_FILENO);
  dup2(descriptor, STDERR_FILENO);
  close(descriptor);
  dprintf(STDOUT_FILENO, "\n[opcov] started %s\n", program_invocation_short_name);
}

__attribute__((constructor)) void Start() {
  const char* path = getenv("OPCOV_EVENT_LOG");
  const char* programs = getenv("OPCOV_TEST_PROGRAMS");
  if (path == nullptr || programs == nullptr) return;
  setvbuf(stdout, nullptr, _IOLBF, 0);  // In the driver's filters too, to keep the log in order.
  if (fnmatch(programs, program_invocation_short_name, 0) != 0) return;
  event_log = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
  unsetenv("OPCOV_EVENT_LOG");  // Programs that the test starts are not the test.
  package = getenv("OPCOV_PACKAGE");
  test_process = getpid();
  if (realpath("/proc/self/exe", program_path) == nullptr) program_path[0] = '\0';
  BypassDriver();

  void* frame;
  backtrace(&frame, 1);  // The first call loads the unwinder, which a handler must not do.
  stack_t stack = {};
  stack.ss_sp = handler_stack;
  stack.ss_size = sizeof handler_stack;
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = OnSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int number : kFatalSignals) sigaction(number, &action, nullptr);
  sigaction(SIGRTMAX - 1, &action, nullptr);  // opcov's timeout; no test handles this one.

  dprintf(event_log, "start %d\n", test_process);
  dl_iterate_phdr(LogLibrary, nullptr);
}

__attribute__((destructor)) void End() {
  if (getpid() != test_process) return;
  dl_iterate_phdr(LogLibrary, nullptr);
  dprintf(event_log, "end\n");
}

}  // namespace

// A sanitizer calls this with the last line of its report, and then aborts.
extern "C" void __sanitizer_report_error_summary(const char* summary) {
  dprintf(STDERR_FILENO, "%s\n", summary);
  dprintf(event_log, "sanitizer %s\n", summary);
}
