// The public Cumsum calls: argument checks, and the choice of the Cube unit.
#include "aclnn_cumsum.h"

#include "cumsum.h"
#include "op_api/api_steps.h"

namespace {

constexpr int64_t kCubeMinRows = 12800;
constexpr int64_t kCubeMinLength = 512;
constexpr int64_t kCubeMaxAxis = 50000000;

const std::initializer_list<op::DataType> kSummableTypes = {
    ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,  ge::DT_DOUBLE,    ge::DT_INT8,      ge::DT_UINT8,
    ge::DT_INT16, ge::DT_INT32,   ge::DT_INT64, ge::DT_COMPLEX64, ge::DT_COMPLEX128};

aclnnStatus CheckCumsum(const aclTensor* self, int64_t dim, op::DataType type,
                        const aclTensor* out) {
  REQUIRE(op::CheckType(out->GetDataType(), kSummableTypes), "cannot sum into this dtype");
  REQUIRE(out->GetDataType() == type, "out has the wrong dtype");
  REQUIRE(self->GetViewShape() == out->GetViewShape(), "self and out differ in shape");
  REQUIRE(sample::RankIsSupported(self), "the rank must be at most 8");
  // A scalar counts as one element along one axis.
  const int64_t rank = std::max<int64_t>(self->GetViewShape().GetDimNum(), 1);
  REQUIRE(dim >= -rank && dim < rank, "dim %ld is outside [%ld, %ld)", dim, -rank, rank);
  return ACLNN_SUCCESS;
}

// The Cube unit pays off for many long rows of floats along the last axis.
bool SuitsCube(const aclTensor* out, int64_t dim) {
  if (op::GetCurrentPlatformInfo().GetCurNpuArch() != NpuArch::DAV_2201) {
    return false;
  }
  if (!op::CheckType(out->GetDataType(), {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16})) {
    return false;
  }
  const op::Shape& shape = out->GetViewShape();
  const int64_t last = static_cast<int64_t>(shape.GetDimNum()) - 1;
  if (last < 1 || (dim != last && dim != -1)) {
    return false;
  }
  for (int64_t axis = 0; axis <= last; ++axis) {
    if (shape[axis] > kCubeMaxAxis) {
      return false;
    }
  }
  return shape[last] >= kCubeMinLength && shape.GetShapeSize() / shape[last] >= kCubeMinRows;
}

}  // namespace

aclnnStatus aclnnCumsumGetWorkspaceSize(const aclTensor* self, int64_t dim, aclDataType dtype,
                                        aclTensor* out, uint64_t* workspaceSize,
                                        aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnCumsum, DFX_IN(self, dim, dtype), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && out != nullptr);
  if (auto status = CheckCumsum(self, dim, op::ToOpDataType(dtype), out)) {
    return status;
  }
  auto plan = CREATE_EXECUTOR();
  if (self->IsEmpty()) {
    return sample::Finish(plan, workspaceSize, executor);
  }
  const aclTensor* input = sample::Prepare(self, out->GetDataType(), plan.get());
  CHECK_RET(input != nullptr, ACLNN_ERR_INNER_NULLPTR);
  const aclTensor* sums = nullptr;
  if (SuitsCube(out, dim)) {
    sums = l0op::CumsumCube(input, dim, plan.get());
  } else {
    sums = l0op::Cumsum(input, dim, false, false, plan.get());
  }
  return sample::FinishWith(sums, out, plan, workspaceSize, executor);
}

aclnnStatus aclnnCumsum(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnCumsumV2GetWorkspaceSize(const aclTensor* self, int64_t dim, bool exclusive,
                                          bool reverse, aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnCumsumV2, DFX_IN(self, dim, exclusive, reverse), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && out != nullptr);
  if (auto status = CheckCumsum(self, dim, self->GetDataType(), out)) {
    return status;
  }
  auto plan = CREATE_EXECUTOR();
  if (self->IsEmpty()) {
    return sample::Finish(plan, workspaceSize, executor);
  }
  const aclTensor* input = l0op::Contiguous(self, plan.get());
  CHECK_RET(input != nullptr, ACLNN_ERR_INNER_NULLPTR);
  const aclTensor* sums = l0op::Cumsum(input, dim, exclusive, reverse, plan.get());
  return sample::FinishWith(sums, out, plan, workspaceSize, executor);
}

aclnnStatus aclnnCumsumV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                          aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}
