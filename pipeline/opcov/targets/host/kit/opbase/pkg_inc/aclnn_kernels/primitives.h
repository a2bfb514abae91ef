// Steps that every operator's API uses. Each returns null on failure.
#pragma once

#include "opdev/make_op_executor.h"

namespace l0op {

const aclTensor* Contiguous(const aclTensor* tensor, aclOpExecutor* executor);
const aclTensor* ViewCopy(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor);
const aclTensor* PickViewAsContiguous(const aclTensor* tensor, aclOpExecutor* executor);
const aclTensor* ReViewToOut(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor);
const aclTensor* Cast(const aclTensor* tensor, op::DataType type, aclOpExecutor* executor);
const aclTensor* CastOnlyForConvBackward(const aclTensor* tensor, op::DataType type,
                                         aclOpExecutor* executor);

}  // namespace l0op
