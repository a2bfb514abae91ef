// What the Add calls share: their type rules and their launches.
#pragma once

#include "opdev/op_executor.h"

namespace l0op {

// The type in which a tensor and a scalar are added.
op::DataType PromoteWithScalar(op::DataType tensor, op::DataType scalar, op::DataType out);

// Checks that `alpha` fits the type of the sum, and that the sum fits `out`.
aclnnStatus CheckSumType(op::DataType sum, const aclScalar* alpha, const aclTensor* out);

// Queues self + alpha * other for contiguous tensors of one type. Null in, or failure, gives null.
const aclTensor* AddScaled(const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
                           aclOpExecutor* executor);

}  // namespace l0op
