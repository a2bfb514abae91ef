// The stock library has the sample's APIs, built without counters, Mul's, Pow's and these two.
#include "aclnnop/aclnn_celu_v3.h"
#include "aclnnop/aclnn_polar.h"
#include "opbase/src/vendors.h"
#include "stock/src/pairwise.h"

namespace {

OP_TYPE_REGISTER(Polar);
OP_TYPE_REGISTER(CeluV3);

__attribute__((constructor)) void KeepVendorsOut() { opcov::host::IgnoreVendorPackages(); }

const aclTensor* QueuePolar(const aclTensor* input, const aclTensor* angle, const aclTensor* out,
                            aclOpExecutor* executor) {
  const aclTensor* result = executor->AllocTensor(out->GetViewShape(), out->GetDataType());
  const aclnnStatus status = ADD_TO_LAUNCHER_LIST_AICORE(
      Polar, OP_INPUT(l0op::Contiguous(input, executor), l0op::Contiguous(angle, executor)),
      OP_OUTPUT(result));
  return status == ACLNN_SUCCESS ? result : nullptr;
}

const aclTensor* QueueCelu(const aclTensor* self, float alpha, aclOpExecutor* executor) {
  const aclTensor* result = executor->AllocTensor(self->GetViewShape(), self->GetDataType());
  const aclnnStatus status = ADD_TO_LAUNCHER_LIST_AICORE(
      CeluV3, OP_INPUT(l0op::Contiguous(self, executor)), OP_OUTPUT(result), OP_ATTR(alpha));
  return status == ACLNN_SUCCESS ? result : nullptr;
}

}  // namespace

aclnnStatus aclnnPolarGetWorkspaceSize(const aclTensor* input, const aclTensor* angle,
                                       aclTensor* out, uint64_t* workspaceSize,
                                       aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnPolar, DFX_IN(input, angle), DFX_OUT(out));
  REQUIRE_PRESENT(input != nullptr && angle != nullptr && out != nullptr);
  REQUIRE(input->GetDataType() == ge::DT_FLOAT && angle->GetDataType() == ge::DT_FLOAT,
          "input and angle must be fp32");
  REQUIRE(out->GetDataType() == ge::DT_COMPLEX64, "out must be complex64");
  REQUIRE(sample::BroadcastsTo(input, angle, out),
          "input and angle must broadcast to the shape of out");
  REQUIRE(sample::RankIsSupported(out), "the rank must be at most 8");
  auto plan = CREATE_EXECUTOR();
  if (out->IsEmpty()) return sample::Finish(plan, workspaceSize, executor);
  return sample::FinishWith(QueuePolar(input, angle, out, plan.get()), out, plan, workspaceSize,
                            executor);
}

STOCK_SECOND_PHASE(aclnnPolar)

aclnnStatus aclnnCeluV3GetWorkspaceSize(const aclTensor* self, double alpha, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnCeluV3, DFX_IN(self, alpha), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && out != nullptr);
  REQUIRE(op::CheckType(self->GetDataType(), {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}),
          "self must be fp32, fp16 or bf16");
  REQUIRE(out->GetDataType() == self->GetDataType(), "out must have the dtype of self");
  REQUIRE(out->GetViewShape() == self->GetViewShape(), "out must have the shape of self");
  REQUIRE(sample::RankIsSupported(out), "the rank must be at most 8");
  REQUIRE(static_cast<float>(alpha) != 0, "alpha must not be 0");
  auto plan = CREATE_EXECUTOR();
  if (out->IsEmpty()) return sample::Finish(plan, workspaceSize, executor);
  return sample::FinishWith(QueueCelu(self, alpha, plan.get()), out, plan, workspaceSize, executor);
}

STOCK_SECOND_PHASE(aclnnCeluV3)
