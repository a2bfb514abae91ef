// The stock Pow and Exp2 APIs.
#include "aclnnop/aclnn_exp2.h"
#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_pow_tensor_tensor.h"
#include "stock/src/pairwise.h"

namespace {

aclnnStatus PlanPower(stock::Operand base, stock::Operand exponent, const aclTensor* out,
                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  REQUIRE(base.type != ge::DT_BOOL || exponent.type != ge::DT_BOOL, "both operands are bool");
  return stock::PlanPairwise(stock::PowOpTypeId(), base, exponent, out, workspaceSize, executor);
}

bool ExponentFits(const aclScalar* exponent, op::DataType type) {
  if (op::IsIntegralType(type) && exponent->ToInt64() < 0) return false;
  switch (type) {
    case ge::DT_INT8:
      return !exponent->CheckOverflows<int8_t>();
    case ge::DT_UINT8:
      return !exponent->CheckOverflows<uint8_t>();
    case ge::DT_INT16:
      return !exponent->CheckOverflows<int16_t>();
    case ge::DT_INT32:
      return !exponent->CheckOverflows<int32_t>();
    case ge::DT_FLOAT16:
      return !exponent->CheckOverflows<op::fp16_t>();
    case ge::DT_BF16:
      return !exponent->CheckOverflows<op::bfloat16>();
    case ge::DT_FLOAT:
      return !exponent->CheckOverflows<float>();
    case ge::DT_COMPLEX64:
      return !exponent->CheckOverflows<op::complex64>();
    default:
      return true;
  }
}

}  // namespace

aclnnStatus aclnnPowTensorTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* exponent,
                                                 aclTensor* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnPowTensorTensor, DFX_IN(self, exponent), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && exponent != nullptr && out != nullptr);
  return PlanPower(self, exponent, out, workspaceSize, executor);
}

aclnnStatus aclnnPowTensorScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* exponent,
                                                 const aclTensor* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnPowTensorScalar, DFX_IN(self, exponent), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && exponent != nullptr && out != nullptr);
  REQUIRE(ExponentFits(exponent, stock::CommonType(self, exponent, out)),
          "the exponent does not fit the dtype of the power");
  return PlanPower(self, exponent, out, workspaceSize, executor);
}

aclnnStatus aclnnPowScalarTensorGetWorkspaceSize(const aclScalar* self, const aclTensor* exponent,
                                                 const aclTensor* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnPowScalarTensor, DFX_IN(self, exponent), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && exponent != nullptr && out != nullptr);
  return PlanPower(self, exponent, out, workspaceSize, executor);
}

aclnnStatus aclnnExp2GetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnExp2, DFX_IN(self), DFX_OUT(out));
  REQUIRE_PRESENT(self != nullptr && out != nullptr);
  const float base = 2;
  const aclScalar two(&base, ge::DT_FLOAT);
  REQUIRE(!op::IsComplexType(self->GetDataType()), "self must be real");
  return PlanPower(&two, self, out, workspaceSize, executor);
}

aclnnStatus aclnnInplacePowTensorTensorGetWorkspaceSize(const aclTensor* selfRef,
                                                        const aclTensor* exponent,
                                                        uint64_t* workspaceSize,
                                                        aclOpExecutor** executor) {
  return aclnnPowTensorTensorGetWorkspaceSize(selfRef, exponent, const_cast<aclTensor*>(selfRef),
                                              workspaceSize, executor);
}

aclnnStatus aclnnInplacePowTensorScalarGetWorkspaceSize(const aclTensor* selfRef,
                                                        const aclScalar* exponent,
                                                        uint64_t* workspaceSize,
                                                        aclOpExecutor** executor) {
  return aclnnPowTensorScalarGetWorkspaceSize(selfRef, exponent, selfRef, workspaceSize, executor);
}

aclnnStatus aclnnInplaceExp2GetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return aclnnExp2GetWorkspaceSize(selfRef, selfRef, workspaceSize, executor);
}

STOCK_SECOND_PHASE(aclnnPowTensorTensor)
STOCK_SECOND_PHASE(aclnnInplacePowTensorTensor)
STOCK_SECOND_PHASE(aclnnPowTensorScalar)
STOCK_SECOND_PHASE(aclnnInplacePowTensorScalar)
STOCK_SECOND_PHASE(aclnnPowScalarTensor)
STOCK_SECOND_PHASE(aclnnExp2)
STOCK_SECOND_PHASE(aclnnInplaceExp2)
