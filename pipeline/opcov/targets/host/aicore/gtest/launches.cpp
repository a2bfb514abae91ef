// Linked into a kernel's gtests. kernels/gtests.py gives it the chip, and reads its log.
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <fstream>
#include <list>
#include <map>
#include <sstream>

#include "tikicpulib.h"

namespace opcov::aicore {
namespace {

// It keeps allocations apart, so that an overrun of one cannot pass for an access to the next.
constexpr size_t kGapBytes = 32 << 20;
// What a kernel may read at a pointer that is not from GmAlloc.
constexpr size_t kUnknownBytes = 64 << 10;

std::map<char*, size_t>& Allocations() {
  static auto& allocations = *new std::map<char*, size_t>;
  return allocations;
}
KernelMode kernelMode = KernelMode::MIX_MODE;

char* EndOfStack() {
  pthread_attr_t attributes;
  void* begin = nullptr;
  size_t bytes = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &begin, &bytes);
  pthread_attr_destroy(&attributes);
  return static_cast<char*>(begin) + bytes;
}

// A test does not say what it has filled, or which tensors are outputs. So all count as both.
class Regions {
 public:
  Regions(const std::vector<const void*>& pointers, char* stack) {
    Add("the test's variables", stack, EndOfStack() - stack, Role::kWorkspace);
    for (const auto& [begin, bytes] : Allocations())
      Add("a tensor from GmAlloc", begin, bytes, Role::kOutput);
    for (size_t i = 0; i < pointers.size(); ++i) {
      auto* at = static_cast<char*>(const_cast<void*>(pointers[i]));
      const auto found = std::find_if(list.begin(), list.end(), [=](const Region& region) {
        return size_t(at - static_cast<char*>(region.begin)) <= region.bytes;
      });
      const std::string name = "argument " + std::to_string(i + 1);
      if (at == nullptr || found == list.begin()) continue;
      if (found == list.end()) {
        Add(name, at, kUnknownBytes, Role::kInput);
      } else if (i + 2 == pointers.size()) {
        found->name = "the workspace";
        found->role = Role::kWorkspace;
      } else {
        found->name = names_.emplace_back(name).c_str();
      }
    }
  }

  std::vector<Region> list;

 private:
  void Add(const std::string& name, char* begin, size_t bytes, Role role) {
    list.push_back({names_.emplace_back(name).c_str(), begin, bytes, 1, role, true, true});
  }

  std::list<std::string> names_;
};

void Log(const char* report) {
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  std::ofstream log(std::getenv("OPCOV_GTEST_LAUNCHES"), std::ios::app);
  if (test != nullptr) log << test->test_case_name() << '.' << test->name();
  log << '\t' << report << '\n';
}

}  // namespace

void LaunchFromTest(void (*entry)(void* const*), const void* body, uint32_t blocks,
                    std::initializer_list<const void*> pointers) {
  if (kernelMode == KernelMode::AIC_MODE) return Log("");
  const Regions regions(pointers, static_cast<char*>(__builtin_frame_address(0)));
  void* const argument = const_cast<void*>(body);
  Launch launch{entry, &argument, 1, regions.list.data(), regions.list.size(), g_tilingKey};
  if (pointers.size() >= 2) launch.systemWorkspace = const_cast<void*>(pointers.end()[-2]);
  launch.blocks = blocks;
  const char* chip = std::getenv("OPCOV_GTEST_CHIP");
  std::istringstream(chip ? chip : "") >> launch.arch >> launch.vectorCores >>
      launch.unifiedBufferBytes >> launch.autoSync;
  ASSERT_NE(launch.arch, 0u) << "Run this program with `opcov run --suite unit`.";
  Outcome outcome{};
  opcovRunKernel(&launch, &outcome);
  Log(outcome.report);
}

}  // namespace opcov::aicore

using namespace opcov::aicore;

void* AscendC::GmAlloc(size_t bytes) {
  void* at = mmap(nullptr, bytes + kGapBytes, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (at == MAP_FAILED) return nullptr;
  Allocations()[static_cast<char*>(at)] = bytes;
  return at;
}

void AscendC::GmFree(void* at) {
  if (const auto freed = Allocations().extract(static_cast<char*>(at)))
    munmap(at, freed.mapped() + kGapBytes);
}

void AscendC::SetKernelMode(KernelMode mode) { kernelMode = mode; }

// The tests are compiled with the kernel's hooks, and the standard library's headers need these.
#define OPCOV_ATOMICS(bits, T)                                        \
  extern "C" T __tsan_atomic##bits##_load(const T* at, int) {         \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                     \
  }                                                                   \
  extern "C" T __tsan_atomic##bits##_fetch_add(T* at, T value, int) { \
    return __atomic_fetch_add(at, value, __ATOMIC_SEQ_CST);           \
  }
OPCOV_ATOMICS(32, int32_t)
OPCOV_ATOMICS(64, int64_t)
