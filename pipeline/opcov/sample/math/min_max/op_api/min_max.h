#pragma once

#include <utility>

#include "opdev/op_executor.h"

namespace l0op {

// Queues both reductions of a contiguous tensor. Null in, or failure, gives two nulls.
std::pair<const aclTensor*, const aclTensor*> MinMax(const aclTensor* self, const aclIntArray* dims,
                                                     bool keepDim, aclOpExecutor* executor);

}  // namespace l0op
