// The conversation with the launcher: a line of JSON out, and an answer that ends in NUL.
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "acl/src/device.h"
#include "launcher/src/launcher.h"

namespace opcov::host {
namespace {

constexpr char kLauncherDied[] = "opcov's kernel launcher ended early";
// As in goldens/worker.py.
constexpr int kDumpInLauncher = 4;

class Launcher {
 public:
  int Dump() {
    const std::lock_guard lock(mutex_);
    if (owner_ != getpid()) Start();
    return dump_;
  }

  std::string Ask(const char* request, const Launch& launch, const std::string& detail = "null") {
    return Ask(request, ToJson(launch), detail);
  }

  std::string Ask(const char* request, const std::string& launch, const std::string& detail) {
    const std::lock_guard lock(mutex_);
    if (owner_ != getpid()) Start();
    const std::string line = std::string("{\"request\": \"") + request +
                             "\", \"launch\": " + launch + ", \"detail\": " + detail + "}\n";
    for (size_t sent = 0; sent < line.size();) {
      const ssize_t count = send(socket_, line.data() + sent, line.size() - sent, MSG_NOSIGNAL);
      if (count < 0 && errno != EINTR) return kLauncherDied;
      sent += std::max<ssize_t>(count, 0);
    }
    std::string answer;
    while (answer.empty() || answer.back() != '\0') {
      char block[1024];
      const ssize_t count = read(socket_, block, sizeof block);
      if (count == 0 || (count < 0 && errno != EINTR)) return kLauncherDied;
      answer.append(block, std::max<ssize_t>(count, 0));
    }
    answer.pop_back();
    return answer;
  }

 private:
  // A forked child starts its own. The launcher ends when its socket closes.
  void Start() {
    owner_ = getpid();
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    dump_ = memfd_create("opcov-dump", MFD_CLOEXEC);
    posix_spawn_file_actions_adddup2(&actions, dump_, kDumpInLauncher);
    const char* rows = Switch("OPCOV_ROWS");
    const std::string script = std::string(rows ? rows : Switch("OPCOV_KERNELS")) + "/launcher.sh";
    const char* words[] = {"sh", script.c_str(), nullptr};
    pid_t shell;
    // The script leaves the launcher in the background, so that the test has no child to wait for.
    if (posix_spawn(&shell, "/bin/sh", &actions, nullptr, const_cast<char**>(words), environ) == 0)
      waitpid(shell, nullptr, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
  }

  std::mutex mutex_;
  pid_t owner_ = 0;
  int socket_ = -1, dump_ = -1;
};

// Null if only the launcher can tell.
const char* WhyNoKernel(const Launch& launch) {
  if (launch.route == Route::kAiCpu) return "it runs on the AI CPU";
  if (launch.route == Route::kCube) return "it needs the Cube unit";
  if (launch.route == Route::kDsa) return "it runs on the random number unit";
  const char* folder = Switch("OPCOV_KERNELS");
  if (folder == nullptr || Switch("OPCOV_HOST_FAULT")) return "kernels are switched off";
  if (access((std::string(folder) + "/" + launch.type + ".json").c_str(), R_OK) != 0)
    return "the build has none for this chip";
  if (launch.tiling && launch.tiling->fromStandIn)
    return "its tiling came from the atvoss stand-in, which --opbase DIR replaces";
  return launch.tiling ? nullptr : "its tiling did not run";
}

// For tiling data whose struct is unknown.
std::string Words(const std::vector<unsigned char>& data) {
  std::vector<int32_t> words(std::min<size_t>((data.size() + 3) / 4, 64));
  if (!data.empty())
    std::memcpy(words.data(), data.data(), std::min(data.size(), 4 * words.size()));
  std::string text = "as int32";
  for (int32_t word : words) text += ' ' + std::to_string(word);
  return data.size() > 4 * words.size() ? text + " ..." : text;
}

}  // namespace

// The answer is "+" or "-" for automatic synchronisation, the same for a golden, and then the
// library. Or else it is a reason.
CompiledKernel KernelFor(const Launch& launch) {
  if (const char* reason = WhyNoKernel(launch)) return {nullptr, true, false, reason};
  const std::string answer = Immortal<Launcher>().Ask("compile", launch);
  if (answer[0] != '+' && answer[0] != '-') return {nullptr, true, false, answer};
  void* library = dlopen(answer.c_str() + 2, RTLD_NOW | RTLD_LOCAL);
  return {library, answer[0] == '+', answer[1] == '+', library != nullptr ? "" : dlerror()};
}

std::string ReportOutcome(const Launch& launch, const char* report) {
  return Immortal<Launcher>().Ask("report", launch, report);
}

std::string CheckValues(const Launch& launch, const std::string& dumped) {
  return Immortal<Launcher>().Ask("check", launch, dumped);
}

std::string AskLauncher(const char* request, const std::string& detail) {
  return Immortal<Launcher>().Ask(request, "null", detail);
}

int64_t AppendToDump(const void* data, size_t bytes) {
  const int dump = Immortal<Launcher>().Dump();
  const int64_t at = lseek(dump, 0, SEEK_END);
  return pwrite(dump, data, bytes, at) == static_cast<ssize_t>(bytes) ? at : -1;
}

void ReadDump(void* data, size_t bytes, int64_t at) {
  if (pread(Immortal<Launcher>().Dump(), data, bytes, at) != static_cast<ssize_t>(bytes))
    Stop("the launcher gave fewer than the %zu bytes of an input", bytes);
}

void ClearDump() {
  if (ftruncate(Immortal<Launcher>().Dump(), 0) != 0) Stop("cannot empty the dump");
}

void ReportRefusal(const Launch& launch) {
  if (WhyNoKernel(launch) == nullptr) Immortal<Launcher>().Ask("refuse", launch);
}

size_t DeclaredRoom(const Launch& launch) {
  size_t room = 0;
  if (WhyNoKernel(launch) == nullptr)
    std::ifstream(std::string(Switch("OPCOV_KERNELS")) + "/" + launch.type + ".room") >> room;
  return room;
}

void ShowTiling(const Launch& launch) {
  static const bool wanted = Switch("OPCOV_SHOW_TILINGS") != nullptr;
  if (!wanted) return;
  const Tiling& tiling = *launch.tiling;
  std::string data = WhyNoKernel(launch) ? "" : Immortal<Launcher>().Ask("fields", launch);
  if (data.empty()) data = Words(tiling.data);
  std::printf("[opcov] tiling of %s: key %lu, blocks %u, workspace %lu, %zu bytes of data%s: %s\n",
              launch.type, tiling.key, tiling.blockDim, tiling.WorkspaceBytes(), tiling.data.size(),
              tiling.fromStandIn ? " that the atvoss stand-in made up" : "", data.c_str());
  std::fflush(stdout);  // The kernel may stop in a debugger.
}

void LogLaunch(const Launch& launch, const char* ran, const std::string& whyNoKernel) {
  static const char* const path = Switch("OPCOV_LAUNCH_LOG");
  if (path == nullptr) return;
  static const int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  dprintf(log, "%s\t%s\t%s\n", ran, launch.type, whyNoKernel.c_str());
}

}  // namespace opcov::host
