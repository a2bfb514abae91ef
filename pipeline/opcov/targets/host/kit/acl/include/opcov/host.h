// Controls that only the host runtime has, for programs that plan many calls in one process.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The route of this thread's last first-phase call: "aicore", "cube" or "aicpu". It is "none"
// for a call that was refused or had nothing to compute.
const char* opcovHostLastRoute(void);

// That call's tiling key, or -1 when no tiling function of a vendor package ran.
int64_t opcovHostLastTilingKey(void);

// Resets both, for an API that may refuse its arguments before it reaches the runtime.
void opcovHostForgetLastPlan(void);

// With 0, every call runs the operator's checks and tiling. The cache is on at first.
void opcovHostSetCache(int enabled);

// With 1, log statements are still evaluated at the current level, but nothing is printed.
void opcovHostDiscardLogs(int discard);

#ifdef __cplusplus
}
#endif
