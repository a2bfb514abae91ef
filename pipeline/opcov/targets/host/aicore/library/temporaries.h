// The 910B's high-level calls work in a temporary buffer, and leave garbage there.
#pragma once

#include "opcov/ascendc/vectors.h"

namespace opcov::aicore {

// The buffer that a call was given, or else the free space. It is a finding if that is too small.
// Empty if there is nothing to check.
LocalView TemporaryOf(const LocalView* given, size_t needed);
// Leaves `bytes` at `at` undefined, except where the call's result lies.
void ClobberAround(char* at, int64_t bytes, const char* result, int64_t resultBytes);

}  // namespace opcov::aicore
