#include "stock/src/pairwise.h"

#include "math/add/op_api/add.h"
#include "opdev/aicpu/aicpu_task.h"

namespace stock {
namespace {

bool IsSupported(op::DataType type) {
  return op::IsFloatingType(type) ||
         op::CheckType(type, {ge::DT_BOOL, ge::DT_INT8, ge::DT_UINT8, ge::DT_INT16, ge::DT_INT32,
                              ge::DT_INT64, ge::DT_COMPLEX64, ge::DT_COMPLEX128});
}

const aclTensor* AsTensor(const Operand& operand, op::DataType type, aclOpExecutor* executor) {
  if (operand.scalar != nullptr) return executor->ConvertToTensor(operand.scalar, type);
  return sample::Prepare(operand.tensor, type, executor);
}

}  // namespace

op::DataType CommonType(const Operand& first, const Operand& second, const aclTensor* out) {
  if (first.scalar != nullptr) return CommonType(second, first, out);
  if (second.scalar == nullptr) return op::PromoteType(first.type, second.type);
  if (op::IsComplexType(first.type)) return first.type;
  return l0op::PromoteWithScalar(first.type, second.type, out->GetDataType());
}

aclnnStatus PlanPairwise(uint32_t kernel, const Operand& first, const Operand& second,
                         const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  REQUIRE(IsSupported(first.type) && IsSupported(second.type) && IsSupported(out->GetDataType()),
          "a dtype is not supported");
  const op::DataType type = CommonType(first, second, out);
  REQUIRE(op::CanCast(type, out->GetDataType()), "the result does not fit the dtype of out");
  op::Shape shape;
  REQUIRE(op::BroadcastInferShape(first.shape, second.shape, shape) && shape == out->GetViewShape(),
          "the operands must broadcast to the shape of out");
  REQUIRE(sample::RankIsSupported(out), "the rank must be at most 8");
  auto plan = CREATE_EXECUTOR();
  if (out->IsEmpty()) return sample::Finish(plan, workspaceSize, executor);

  const aclTensor* left = AsTensor(first, type, plan.get());
  const aclTensor* right = AsTensor(second, type, plan.get());
  const aclTensor* result = plan->AllocTensor(shape, type);
  CHECK_RET(left != nullptr && right != nullptr && result != nullptr, ACLNN_ERR_INNER_NULLPTR);
  op::OpArgContext* arguments = op::GetOpArgContext(OP_INPUT(left, right), OP_OUTPUT(result));
  const aclnnStatus status =
      op::CheckType(type, {ge::DT_DOUBLE, ge::DT_COMPLEX128})
          ? op::internal::QueueOnAiCpu(kernel, plan.get(), {}, arguments)
          : CreatAiCoreKernelLauncher(__func__, kernel, plan.get(), arguments);
  return sample::FinishWith(status == ACLNN_SUCCESS ? result : nullptr, out, plan, workspaceSize,
                            executor);
}

}  // namespace stock
