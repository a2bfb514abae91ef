// Kernels are compiled with GCC's thread sanitizer, but not linked with it. These take its place,
// and so see every use of a raw pointer and every basic block.
#include "machine/state.h"

using namespace opcov::aicore;

static bool IsKernelsOwn(const void* at) {
  return core == nullptr || core->stack.Holds(at) || execution->setting.image.all.Holds(at) ||
         uintptr_t(at) - uintptr_t(&builtIns) < sizeof builtIns;
}

#define OPCOV_HOOK(name, bytes, writes, ...)                                         \
  extern "C" void name(void* at, ##__VA_ARGS__) {                                    \
    if (!IsKernelsOwn(at)) RawAccess(at, bytes, writes, __builtin_frame_address(0)); \
  }
#define OPCOV_HOOKS(bytes)                     \
  OPCOV_HOOK(__tsan_read##bytes, bytes, false) \
  OPCOV_HOOK(__tsan_write##bytes, bytes, true)

OPCOV_HOOKS(1)
OPCOV_HOOKS(2)
OPCOV_HOOKS(4)
OPCOV_HOOKS(8)
OPCOV_HOOKS(16)
OPCOV_HOOK(__tsan_read_range, bytes, false, size_t bytes)
OPCOV_HOOK(__tsan_write_range, bytes, true, size_t bytes)

extern "C" void __tsan_init() {}
extern "C" void __tsan_vptr_update(void*, void*) {}

// The guard of a static local variable.
extern "C" char __tsan_atomic8_load(const volatile char* at, int) { return *at; }

extern "C" void __sanitizer_cov_trace_pc() {
  if (core == nullptr) return;
  if (execution->unsettled && core->callDepth == 0) Settle();
  if (++execution->steps >= execution->nextPause) Pause();
}
