// The documented limits of calls. A device, or its compiler, refuses what lies beyond them.
#pragma once

#include "opcov/elements.h"
#include "opcov/machine.h"

namespace opcov::aicore {

inline void RequireRange(const char* name, int64_t value, int64_t lowest, int64_t highest) {
  if (value < lowest || value > highest)
    Fail(Kind::kLaunch, "%s must be from %ld to %ld, and is %ld", name, lowest, highest, value);
}

}  // namespace opcov::aicore
