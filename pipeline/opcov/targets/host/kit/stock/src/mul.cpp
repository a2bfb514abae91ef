// The stock Mul APIs.
#include "aclnnop/aclnn_mul.h"
#include "stock/src/pairwise.h"

aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnMul, DFX_IN(self, other), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && other != nullptr && out != nullptr);
  return stock::PlanPairwise(stock::MulOpTypeId(), self, other, out, workspaceSize, executor);
}

aclnnStatus aclnnMulsGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnMuls, DFX_IN(self, other), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && other != nullptr && out != nullptr);
  return stock::PlanPairwise(stock::MulOpTypeId(), self, other, out, workspaceSize, executor);
}

aclnnStatus aclnnInplaceMulGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return aclnnMulGetWorkspaceSize(selfRef, other, selfRef, workspaceSize, executor);
}

aclnnStatus aclnnInplaceMulsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return aclnnMulsGetWorkspaceSize(selfRef, other, selfRef, workspaceSize, executor);
}

STOCK_SECOND_PHASE(aclnnMul)
STOCK_SECOND_PHASE(aclnnMuls)
STOCK_SECOND_PHASE(aclnnInplaceMul)
STOCK_SECOND_PHASE(aclnnInplaceMuls)
