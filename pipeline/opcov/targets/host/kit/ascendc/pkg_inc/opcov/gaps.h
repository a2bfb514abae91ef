// What happens when tiling reaches a part of the toolkit that host does not have.
#pragma once

#include <cstdint>
#include <stdexcept>

namespace opcov::host {

// A launch catches it; in a unit test, googletest does.
struct NotModelled : std::runtime_error {
  using runtime_error::runtime_error;
};

// Prints "[opcov] not modelled: NAME" and throws NotModelled. It is not declared
// noreturn, or the compiler would drop the operator's following lines from the totals.
uint32_t Unsupported(const char* name);

}  // namespace opcov::host
