// Controls that only the host runtime has, for programs that plan many calls in one process.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Every byte of the outputs of a kernel that has no model.
#define OPCOV_HOST_PATTERN 0x5A

#ifdef __cplusplus
extern "C" {
#endif

// The route of this thread's last first-phase call: "aicore", "cube", "aicpu" or "dsa". It is
// "none" for a call that was refused or had nothing to compute.
const char* opcovHostLastRoute(void);

// That call's tiling key, or -1 when no tiling function of a vendor package ran.
int64_t opcovHostLastTilingKey(void);

// What that call needed and the host runtime lacks, or null.
const char* opcovHostLastGap(void);

// Resets these three, for an API that may refuse its arguments before it reaches the runtime.
void opcovHostForgetLastPlan(void);

// With 0, every call runs the operator's checks and tiling. The cache is on at first.
void opcovHostSetCache(int enabled);

// With 1, the second phase needs no memory and computes nothing, but still caches its plan.
void opcovHostSkipKernels(int skip);

// With 1, log statements are still evaluated at the current level, but nothing is printed.
void opcovHostDiscardLogs(int discard);

// The kernel without a model from which this device memory's contents derive, or null.
const char* opcovHostNotModelled(const void* data, size_t bytes);

// Makes the nth fallible runtime call of each first phase fail, counting from 1. 0 turns it off.
void opcovHostFailCall(int64_t n);
// How many such calls this thread's last first phase made, and the name of the one that failed.
int64_t opcovHostFallibleCalls(void);
const char* opcovHostFailedCall(void);

// Shows the API layer another chip, or with null the real one, and skips tiling meanwhile.
// Returns 0 for a name that opcovHostPose does not list. That list ends with null.
int opcovHostPoseAs(const char* chip);
const char* opcovHostPose(size_t index);

#ifdef __cplusplus
}
#endif
