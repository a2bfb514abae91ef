// Checks and closing steps that the sample's APIs share.
#pragma once

#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/contiguous.h"
#include "opdev/op_dfx.h"
#include "opdev/shape_utils.h"

#define REQUIRE(holds, ...) CHECK_COND(holds, ACLNN_ERR_PARAM_INVALID, __VA_ARGS__)
#define REQUIRE_PRESENT(holds) CHECK_COND(holds, ACLNN_ERR_PARAM_NULLPTR, "an argument is null")

namespace sample {

inline bool RankIsSupported(const aclTensor* tensor) {
  return tensor->GetViewShape().GetDimNum() <= 8;
}

inline bool BroadcastsTo(const aclTensor* first, const aclTensor* second, const aclTensor* out) {
  op::Shape shape;
  return op::BroadcastInferShape(first->GetViewShape(), second->GetViewShape(), shape) &&
         shape == out->GetViewShape();
}

// A contiguous tensor of the given type, or null.
inline const aclTensor* Prepare(const aclTensor* tensor, op::DataType type,
                                aclOpExecutor* executor) {
  const aclTensor* contiguous = l0op::Contiguous(tensor, executor);
  return contiguous != nullptr ? l0op::Cast(contiguous, type, executor) : nullptr;
}

inline aclnnStatus Finish(UniqueExecutor& plan, uint64_t* workspaceSize, aclOpExecutor** executor) {
  *workspaceSize = plan->GetWorkspaceSize();
  plan.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

// Casts the result into `out`, which may be strided, and ends the first phase.
inline aclnnStatus FinishWith(const aclTensor* result, const aclTensor* out, UniqueExecutor& plan,
                              uint64_t* workspaceSize, aclOpExecutor** executor) {
  if (result != nullptr) result = l0op::Cast(result, out->GetDataType(), plan.get());
  if (result != nullptr) result = l0op::ViewCopy(result, out, plan.get());
  return result != nullptr ? Finish(plan, workspaceSize, executor) : ACLNN_ERR_INNER_NULLPTR;
}

}  // namespace sample
