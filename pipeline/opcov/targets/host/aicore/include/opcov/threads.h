// The threads of a SIMT function, as the Ascend C library sees them.
#pragma once

#include "opcov/machine.h"

namespace opcov::aicore {

constexpr uint32_t kWarpLanes = 32, kMostThreads = 2048;

struct Dim3 {
  constexpr Dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
  uint32_t x, y, z;
};

// Those of the thread that is running.
struct BuiltIns {
  Dim3 threadIdx, blockDim, blockIdx, gridDim;
  uint32_t lane;
};
extern BuiltIns builtIns;

// Runs body(closure) once for each thread. Their raw pointers act on the vector pipe.
void RunThreads(Dim3 shape, void (*body)(const void*), const void* closure);

void AwaitThreads(const char* call);

// What the lanes of a warp have brought to one call.
struct WarpValues {
  uint32_t active;
  uint64_t values[kWarpLanes];
};
// Waits for the other lanes that reach this call. The result is valid until the kernel goes on.
const WarpValues& MeetWarp(const char* call, uint64_t value);

// A fence or a lock may hand data over. The machine cannot tell to whom, so it trusts every
// thread of this core, and every thread of another core that calls `TakeOver` later.
void HandOver();
void TakeOver();

}  // namespace opcov::aicore
