// What the stock APIs of two operands share.
#pragma once

#include "op_api/api_steps.h"

#define STOCK_SECOND_PHASE(api)                                                     \
  aclnnStatus api(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, \
                  aclrtStream stream) {                                             \
    return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);         \
  }

namespace stock {

OP_TYPE_REGISTER(Mul);
OP_TYPE_REGISTER(Pow);

struct Operand {
  Operand(const aclTensor* given)
      : tensor(given), type(given->GetDataType()), shape(given->GetViewShape()) {}
  Operand(const aclScalar* given) : scalar(given), type(given->GetDataType()) {}

  const aclTensor* tensor = nullptr;
  const aclScalar* scalar = nullptr;
  op::DataType type;
  op::Shape shape;
};

op::DataType CommonType(const Operand& first, const Operand& second, const aclTensor* out);

// Checks the operands, promotes and broadcasts them, and queues one kernel.
aclnnStatus PlanPairwise(uint32_t kernel, const Operand& first, const Operand& second,
                         const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);

}  // namespace stock
