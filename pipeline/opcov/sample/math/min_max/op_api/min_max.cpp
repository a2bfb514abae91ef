// Has the operator's shape inference size the results, and launches the kernel.
#include "min_max.h"

#include "op_api/api_steps.h"
#include "opdev/make_op_executor.h"

namespace l0op {

OP_TYPE_REGISTER(MinMax);

std::pair<const aclTensor*, const aclTensor*> MinMax(const aclTensor* self, const aclIntArray* dims,
                                                     bool keepDim, aclOpExecutor* executor) {
  if (self == nullptr) {
    return {};
  }
  aclTensor* least = executor->AllocTensor(self->GetDataType(), ge::FORMAT_ND, ge::FORMAT_ND);
  aclTensor* greatest = executor->AllocTensor(self->GetDataType(), ge::FORMAT_ND, ge::FORMAT_ND);
  aclnnStatus status =
      INFER_SHAPE(MinMax, OP_INPUT(self), OP_OUTPUT(least, greatest), OP_ATTR(dims, keepDim));
  if (status == ACLNN_SUCCESS) {
    status = ADD_TO_LAUNCHER_LIST_AICORE(MinMax, OP_INPUT(self), OP_OUTPUT(least, greatest),
                                         OP_ATTR(dims, keepDim));
  }
  if (status != ACLNN_SUCCESS) {
    return {};
  }
  return {least, greatest};
}

}  // namespace l0op
