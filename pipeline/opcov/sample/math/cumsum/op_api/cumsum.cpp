// Sends a sum to the AI Core or the AI CPU, by dtype and chip.
#include "cumsum.h"

#include "opdev/aicpu/aicpu_task.h"
#include "opdev/data_type_utils.h"
#include "opdev/make_op_executor.h"
#include "opdev/platform.h"

namespace l0op {

OP_TYPE_REGISTER(Cumsum);
OP_TYPE_REGISTER(CumsumCube);

static bool AiCoreSums(op::DataType type) {
  if (op::CheckType(type, {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32})) {
    return true;
  }
  if (op::GetCurrentPlatformInfo().GetCurNpuArch() == NpuArch::DAV_3510) {
    return op::CheckType(type, {ge::DT_INT8, ge::DT_UINT8, ge::DT_INT64});
  }
  return false;
}

const aclTensor* Cumsum(const aclTensor* self, int64_t dim, bool exclusive, bool reverse,
                        aclOpExecutor* executor) {
  const aclTensor* axis = executor->ConvertToTensor(&dim, 1, ge::DT_INT64);
  const aclTensor* out = executor->AllocTensor(self->GetViewShape(), self->GetDataType());
  aclnnStatus status;
  if (AiCoreSums(self->GetDataType())) {
    status = ADD_TO_LAUNCHER_LIST_AICORE(Cumsum, OP_INPUT(self, axis), OP_OUTPUT(out),
                                         OP_ATTR(exclusive, reverse));
  } else {
    status = ADD_TO_LAUNCHER_LIST_AICPU(Cumsum, OP_ATTR_NAMES({"exclusive", "reverse"}),
                                        OP_INPUT(self, axis), OP_OUTPUT(out),
                                        OP_ATTR(exclusive, reverse));
  }
  return status == ACLNN_SUCCESS ? out : nullptr;
}

const aclTensor* CumsumCube(const aclTensor* self, int64_t dim, aclOpExecutor* executor) {
  const aclTensor* out = executor->AllocTensor(self->GetViewShape(), self->GetDataType());
  const aclnnStatus status =
      ADD_TO_LAUNCHER_LIST_AICORE(CumsumCube, OP_INPUT(self), OP_OUTPUT(out), OP_ATTR(dim));
  return status == ACLNN_SUCCESS ? out : nullptr;
}

}  // namespace l0op
