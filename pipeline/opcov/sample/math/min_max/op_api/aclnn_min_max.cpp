// The public call: checks the arguments, and copies both results out.
#include "aclnn_min_max.h"

#include "min_max.h"
#include "op_api/api_steps.h"

static aclnnStatus CheckAxes(const aclTensor* self, const aclIntArray* dims) {
  const auto rank = static_cast<int64_t>(self->GetViewShape().GetDimNum());
  REQUIRE(dims->Size() > 0, "dims is empty");
  uint32_t seen = 0;
  for (uint64_t i = 0; i < dims->Size(); ++i) {
    const int64_t dim = (*dims)[i];
    REQUIRE(dim >= -rank && dim < rank, "an axis is out of range");
    const uint32_t bit = 1U << (dim < 0 ? dim + rank : dim);
    REQUIRE((seen & bit) == 0, "an axis is given twice");
    seen |= bit;
  }
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnMinMaxGetWorkspaceSize(const aclTensor* self, const aclIntArray* dims,
                                        bool keepDim, aclTensor* minOut, aclTensor* maxOut,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnMinMax, DFX_IN(self, dims, keepDim), DFX_OUT(minOut, maxOut));
  REQUIRE_PRESENT(self != nullptr && dims != nullptr && minOut != nullptr && maxOut != nullptr);
  const op::DataType type = self->GetDataType();
  REQUIRE(op::CheckType(type, {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT32}),
          "cannot compare this dtype");
  REQUIRE(minOut->GetDataType() == type && maxOut->GetDataType() == type,
          "the outputs must have the dtype of self");
  REQUIRE(sample::RankIsSupported(self), "the rank must be at most 8");
  REQUIRE(!self->IsEmpty(), "an empty tensor has no extremes");
  if (auto status = CheckAxes(self, dims)) {
    return status;
  }

  auto plan = CREATE_EXECUTOR();
  const aclTensor* input = l0op::Contiguous(self, plan.get());
  const auto [least, greatest] = l0op::MinMax(input, dims, keepDim, plan.get());
  CHECK_RET(least != nullptr, ACLNN_ERR_INNER_NULLPTR);
  REQUIRE(least->GetViewShape() == minOut->GetViewShape() &&
              greatest->GetViewShape() == maxOut->GetViewShape(),
          "an output has the wrong shape");
  CHECK_RET(l0op::ViewCopy(least, minOut, plan.get()) != nullptr, ACLNN_ERR_INNER_NULLPTR);
  return sample::FinishWith(greatest, maxOut, plan, workspaceSize, executor);
}

aclnnStatus aclnnMinMax(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}
