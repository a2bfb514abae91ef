// The public calls that add a tensor or a scalar to a tensor.
#include "aclnn_add.h"

#include "add.h"
#include "op_api/api_steps.h"

namespace {

const std::initializer_list<op::DataType> kAddableTypes = {
    ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,  ge::DT_DOUBLE, ge::DT_BOOL,      ge::DT_INT8,
    ge::DT_UINT8, ge::DT_INT16,   ge::DT_INT32, ge::DT_INT64,  ge::DT_COMPLEX64, ge::DT_COMPLEX128};

aclnnStatus CheckAddend(const aclTensor* tensor) {
  REQUIRE(op::CheckType(tensor->GetDataType(), kAddableTypes), "cannot add this dtype");
  REQUIRE(sample::RankIsSupported(tensor), "the rank must be at most 8");
  return ACLNN_SUCCESS;
}

}  // namespace

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                     const aclScalar* alpha, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnAdd, DFX_IN(self, other, alpha), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && other != nullptr && alpha != nullptr && out != nullptr);
  const op::DataType type = op::PromoteType(self->GetDataType(), other->GetDataType());
  if (CheckAddend(self) || CheckAddend(other) || l0op::CheckSumType(type, alpha, out)) {
    return ACLNN_ERR_PARAM_INVALID;
  }
  REQUIRE(sample::BroadcastsTo(self, other, out),
          "self and other must broadcast to the shape of out");
  auto plan = CREATE_EXECUTOR();
  if (out->IsEmpty()) {
    return sample::Finish(plan, workspaceSize, executor);
  }
  const aclTensor* first = sample::Prepare(self, type, plan.get());
  const aclTensor* second = sample::Prepare(other, type, plan.get());
  const aclTensor* sum = l0op::AddScaled(first, second, alpha, plan.get());
  return sample::FinishWith(sum, out, plan, workspaceSize, executor);
}

aclnnStatus aclnnAddsGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                      const aclScalar* alpha, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnAdds, DFX_IN(self, other, alpha), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && other != nullptr && alpha != nullptr && out != nullptr);
  const op::DataType type =
      l0op::PromoteWithScalar(self->GetDataType(), other->GetDataType(), out->GetDataType());
  if (CheckAddend(self) || l0op::CheckSumType(type, alpha, out)) {
    return ACLNN_ERR_PARAM_INVALID;
  }
  REQUIRE(self->GetViewShape() == out->GetViewShape(), "self and out differ in shape");
  auto plan = CREATE_EXECUTOR();
  if (out->IsEmpty()) {
    return sample::Finish(plan, workspaceSize, executor);
  }
  const aclTensor* first = sample::Prepare(self, type, plan.get());
  const aclTensor* sum =
      l0op::AddScaled(first, plan->ConvertToTensor(other, type), alpha, plan.get());
  return sample::FinishWith(sum, out, plan, workspaceSize, executor);
}

aclnnStatus aclnnInplaceAddGetWorkspaceSize(const aclTensor* selfRef, const aclTensor* other,
                                            const aclScalar* alpha, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return aclnnAddGetWorkspaceSize(selfRef, other, alpha, const_cast<aclTensor*>(selfRef),
                                  workspaceSize, executor);
}

aclnnStatus aclnnInplaceAddsGetWorkspaceSize(const aclTensor* selfRef, const aclScalar* other,
                                             const aclScalar* alpha, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return aclnnAddsGetWorkspaceSize(selfRef, other, alpha, const_cast<aclTensor*>(selfRef),
                                   workspaceSize, executor);
}

aclnnStatus aclnnAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                     aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnAdds(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                      aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAdds(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                             aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}
