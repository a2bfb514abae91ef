// Deciding which doubts matter, by running the launch again with the doubted bytes spoilt.
#pragma once

#include "machine/state.h"

namespace opcov::aicore {

// `variables` is what the kernel's writable data held before the first execution. Memory and the
// kernel's counters are left as that execution left them.
std::vector<Finding> ConfirmDoubts(const Execution& first, const std::vector<char>& variables);

std::vector<char> VariablesOf(const Image& image);
std::vector<uint32_t> AllBlocks(const Launch& launch);

}  // namespace opcov::aicore
