// The public calls that add a tensor to a scalar.
#include "aclnn_add_v3.h"

#include "add.h"
#include "op_api/api_steps.h"

aclnnStatus aclnnAddV3GetWorkspaceSize(const aclScalar* self, const aclTensor* other,
                                       const aclScalar* alpha, aclTensor* out,
                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnAddV3, DFX_IN(self, other, alpha), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && other != nullptr && alpha != nullptr && out != nullptr);
  REQUIRE(op::CheckType(other->GetDataType(),
                        {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32, ge::DT_INT8}),
          "cannot add this dtype");
  op::DataType type =
      l0op::PromoteWithScalar(other->GetDataType(), self->GetDataType(), out->GetDataType());
  if (op::IsFloatingType(other->GetDataType()) && op::IsFloatingType(type)) {
    type = ge::DT_FLOAT;
  }
  if (auto status = l0op::CheckSumType(type, alpha, out)) {
    return status;
  }
  REQUIRE(sample::RankIsSupported(other), "the rank must be at most 8");
  REQUIRE(other->GetViewShape() == out->GetViewShape(), "other and out differ in shape");
  auto plan = CREATE_EXECUTOR();
  if (out->IsEmpty()) {
    return sample::Finish(plan, workspaceSize, executor);
  }
  const aclTensor* second = sample::Prepare(other, type, plan.get());
  const aclTensor* sum =
      l0op::AddScaled(plan->ConvertToTensor(self, type), second, alpha, plan.get());
  return sample::FinishWith(sum, out, plan, workspaceSize, executor);
}

aclnnStatus aclnnInplaceAddV3GetWorkspaceSize(const aclScalar* selfRef, const aclTensor* other,
                                              const aclScalar* alpha, uint64_t* workspaceSize,
                                              aclOpExecutor** executor) {
  return aclnnAddV3GetWorkspaceSize(selfRef, other, alpha, const_cast<aclTensor*>(other),
                                    workspaceSize, executor);
}

aclnnStatus aclnnAddV3(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                       aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAddV3(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                              aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}
