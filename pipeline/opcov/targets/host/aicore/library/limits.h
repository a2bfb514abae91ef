// The documented limits of calls. A device, or its compiler, refuses what lies beyond them.
#pragma once

#include "opcov/elements.h"
#include "opcov/machine.h"

namespace opcov::aicore {

// Each reports a finding, and lets the call go on.
void RequireType(const char* call, Type type);
void RequireCast(Type to, Type from, Rounding rounding);

bool RegistersCanCast(Type to, Type from);

inline void RequireRange(const char* name, int64_t value, int64_t lowest, int64_t highest) {
  if (value < lowest || value > highest)
    Fail(Kind::kLaunch, "%s must be from %ld to %ld, and is %ld", name, lowest, highest, value);
}

}  // namespace opcov::aicore
