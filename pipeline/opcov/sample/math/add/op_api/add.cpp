// Chooses the kernels and the route of a sum.
#include "add.h"

#include "op_api/api_steps.h"
#include "opdev/aicpu/aicpu_task.h"

namespace l0op {

OP_TYPE_REGISTER(Add);
OP_TYPE_REGISTER(Axpy);
OP_TYPE_REGISTER(Mul);

static bool AiCoreAdds(op::DataType type) {
  return !op::CheckType(type, {ge::DT_DOUBLE, ge::DT_INT16, ge::DT_COMPLEX128});
}

static const aclTensor* Scale(const aclTensor* tensor, const aclScalar* alpha,
                              aclOpExecutor* executor) {
  const aclTensor* factor = executor->ConvertToTensor(alpha, tensor->GetDataType());
  const aclTensor* out = executor->AllocTensor(tensor->GetViewShape(), tensor->GetDataType());
  aclnnStatus status;
  if (AiCoreAdds(tensor->GetDataType())) {
    status = ADD_TO_LAUNCHER_LIST_AICORE(Mul, OP_INPUT(tensor, factor), OP_OUTPUT(out));
  } else {
    status =
        ADD_TO_LAUNCHER_LIST_AICPU(Mul, OP_ATTR_NAMES(), OP_INPUT(tensor, factor), OP_OUTPUT(out));
  }
  return status == ACLNN_SUCCESS ? out : nullptr;
}

op::DataType PromoteWithScalar(op::DataType tensor, op::DataType scalar, op::DataType out) {
  if (op::IsComplexType(tensor) || op::IsComplexType(scalar)) {
    return op::PromoteType(tensor, scalar);
  }
  // A scalar widens the tensor's type only when it belongs to a higher class.
  if (op::IsFloatingType(tensor)) {
    return tensor;
  }
  if (scalar == ge::DT_DOUBLE && out == ge::DT_FLOAT) {
    return ge::DT_FLOAT;
  }
  if (op::IsFloatingType(scalar) || tensor == ge::DT_BOOL) {
    return op::PromoteType(tensor, scalar);
  }
  return tensor;
}

aclnnStatus CheckSumType(op::DataType sum, const aclScalar* alpha, const aclTensor* out) {
  REQUIRE(sum != ge::DT_UNDEFINED, "the operands have no common dtype");
  if (sum == ge::DT_BOOL) {
    REQUIRE(op::IsIntegralType(alpha->GetDataType(), true),
            "alpha must be integral for a bool sum");
  } else {
    REQUIRE(op::CanCast(alpha->GetDataType(), sum), "alpha does not fit the dtype of the sum");
  }
  REQUIRE(op::CanCast(sum, out->GetDataType()), "the sum does not fit the dtype of out");
  return ACLNN_SUCCESS;
}

const aclTensor* AddScaled(const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
                           aclOpExecutor* executor) {
  CHECK_RET(self != nullptr && other != nullptr, nullptr);
  const op::DataType type = self->GetDataType();
  const bool scaled = alpha->ToDouble() != 1 || op::IsComplexType(alpha->GetDataType());
  const bool fused = scaled && op::CheckType(type, {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT32});
  op::Shape shape;
  op::BroadcastInferShape(self->GetViewShape(), other->GetViewShape(), shape);
  if (scaled && !fused) {
    other = Scale(other, alpha, executor);
  }
  const aclTensor* out = executor->AllocTensor(shape, type);
  aclnnStatus status;
  if (fused) {
    status = ADD_TO_LAUNCHER_LIST_AICORE(Axpy, OP_INPUT(self, other), OP_OUTPUT(out),
                                         OP_ATTR(alpha->ToFloat()));
  } else if (AiCoreAdds(type)) {
    status = ADD_TO_LAUNCHER_LIST_AICORE(Add, OP_INPUT(self, other), OP_OUTPUT(out));
  } else {
    status =
        ADD_TO_LAUNCHER_LIST_AICPU(Add, OP_ATTR_NAMES(), OP_INPUT(self, other), OP_OUTPUT(out));
  }
  return status == ACLNN_SUCCESS ? out : nullptr;
}

}  // namespace l0op
