// Each queues one launch on a contiguous tensor, and returns its result or null.
#pragma once

#include "opdev/op_executor.h"

namespace l0op {

const aclTensor* Cumsum(const aclTensor* self, int64_t dim, bool exclusive, bool reverse,
                        aclOpExecutor* executor);
const aclTensor* CumsumCube(const aclTensor* self, int64_t dim, aclOpExecutor* executor);

}  // namespace l0op
