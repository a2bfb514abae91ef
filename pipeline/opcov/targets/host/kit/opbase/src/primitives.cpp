// Contiguous, Cast, ViewCopy and their kin. One copying kernel does the work of them all.
#include "aclnn_kernels/primitives.h"

#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "opbase/src/experiments.h"
#include "opbase/src/plan.h"
#include "opdev/framework_op.h"
#include "opdev/shape_utils.h"
#include "opdev/tensor_view_utils.h"

namespace opcov::host {
namespace {

std::nullptr_t Refuse(const char* reason, const aclTensor* tensor) {
  Fail(ACLNN_ERR_PARAM_INVALID, "%s: %s", reason, tensor->ToString().GetString());
  return nullptr;
}

const aclTensor* AsViewed(const aclTensor* tensor, aclOpExecutor* executor) {
  const op::Shape& shape = tensor->GetViewShape();
  if (tensor->GetStorageShape() == shape && tensor->GetOriginalShape() == shape) return tensor;
  return NewView(*executor->state, tensor, shape, tensor->GetViewOffset());
}

aclTensor* AllocLike(const aclTensor* tensor, aclOpExecutor* executor) {
  return executor->AllocTensor(tensor->GetStorageShape(), tensor->GetOriginalShape(),
                               tensor->GetDataType(), tensor->GetStorageFormat(),
                               tensor->GetOriginalFormat());
}

// Copies the whole storage shape of `from`, whatever the views are.
void QueueBytes(const char* name, const aclTensor* from, const aclTensor* to,
                aclOpExecutor* executor) {
  ExecutorState& state = *executor->state;
  executor->AbandonCache();
  const op::Shape flat{from->Size()};
  QueueCopy(state, name, NewView(state, from, flat, from->GetViewOffset()),
            NewView(state, to, flat, to->GetViewOffset()));
}

// Lets the launches that make `from` write straight to `to`.
const aclTensor* PointAt(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor) {
  from->SetFromWorkspace(false);
  from->SetStorageAddr(to->GetStorageAddr());
  from->storage_->offset = to->GetViewOffset() + to->GetStorageOffset();
  executor->AddTensorRelation(to, from);
  return to;
}

bool FillsItsStorage(const aclTensor* tensor) {
  const uint64_t bytes = op::CalcShapeBytes(tensor->Numel(), tensor->GetDataType());
  return op::IsContiguous(tensor) && tensor->GetViewOffset() == 0 &&
         tensor->storage_->usedBytes == bytes;
}

bool ResultFits(const aclTensor* from, const aclTensor* to) {
  const op::Format format = from->GetStorageFormat();
  if (from->GetDataType() != to->GetDataType() ||
      (format != to->GetStorageFormat() && format != ge::FORMAT_ND)) {
    Fail(ACLNN_ERR_PARAM_INVALID, "the result (%s) and the output (%s) differ in dtype or format",
         from->ToString().GetString(), to->ToString().GetString());
    return false;
  }
  if (from->GetViewShape() == to->GetViewShape() || (from->Numel() == 1 && to->Numel() == 1))
    return true;
  Fail(ACLNN_ERR_PARAM_INVALID, "the result has shape %s, but the output has shape %s",
       op::ToString(from->GetViewShape()).GetString(),
       op::ToString(to->GetViewShape()).GetString());
  return false;
}

bool HasCastKernel(op::DataType type) {
  return IsComputable(type) || op::IsRealNumberType(type) ||
         op::CheckType(type, {ge::DT_INT4, ge::DT_UINT1});
}

const aclTensor* QueueCast(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor) {
  if (to == nullptr) return nullptr;
  if (!HasCastKernel(from->GetDataType())) return Refuse("cannot cast from", from);
  if (!HasCastKernel(to->GetDataType())) return Refuse("cannot cast to", to);
  QueueCopy(*executor->state, "Cast", from, to);
  return to;
}

}  // namespace
}  // namespace opcov::host

namespace l0op {

using namespace opcov::host;

const aclTensor* Contiguous(const aclTensor* tensor, aclOpExecutor* executor) {
  if (FailsOnRequest(__func__)) return nullptr;
  if (op::IsContiguous(tensor)) return AsViewed(tensor, executor);
  if (!op::Validate(tensor)) return Refuse("the view reaches outside its storage", tensor);
  aclTensor* copy = NewTensor(*executor->state, tensor->GetViewShape(), tensor->GetDataType(),
                              tensor->GetViewFormat());
  copy->SetStorageFormat(tensor->GetStorageFormat());
  copy->SetOriginalFormat(tensor->GetOriginalFormat());
  QueueCopy(*executor->state, __func__, tensor, copy);
  return copy;
}

const aclTensor* ViewCopy(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor) {
  if (FailsOnRequest(__func__)) return nullptr;
  if (to->IsFromWorkspace()) return Refuse("the output must be the caller's", to);
  if (!ResultFits(from, to)) return nullptr;
  if (!op::IsContiguous(to)) {
    if (!op::Validate(to)) return Refuse("the view reaches outside its storage", to);
  } else if (from->IsFromWorkspace() && FillsItsStorage(from)) {
    return PointAt(from, to, executor);
  }
  QueueCopy(*executor->state, __func__, from, to);
  return to;
}

const aclTensor* PickViewAsContiguous(const aclTensor* tensor, aclOpExecutor* executor) {
  if (FailsOnRequest(__func__)) return nullptr;
  if (!op::CanPickViewAsContiguous(tensor)) return Refuse("the view has gaps or repeats", tensor);
  return AsViewed(tensor, executor);
}

const aclTensor* ReViewToOut(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor) {
  if (FailsOnRequest(__func__)) return nullptr;
  if (!op::CanPickViewAsContiguous(to)) return Refuse("the view has gaps or repeats", to);
  if (to->IsFromWorkspace()) return Refuse("the output must be the caller's", to);
  return PointAt(from, to, executor);
}

const aclTensor* Cast(const aclTensor* tensor, op::DataType type, aclOpExecutor* executor) {
  if (FailsOnRequest(__func__)) return nullptr;
  if (tensor->GetDataType() == type) return tensor;
  return QueueCast(
      tensor, NewTensor(*executor->state, tensor->GetViewShape(), type, tensor->GetStorageFormat()),
      executor);
}

const aclTensor* CastOnlyForConvBackward(const aclTensor* tensor, op::DataType type,
                                         aclOpExecutor* executor) {
  if (tensor->GetDataType() == type) return tensor;
  return QueueCast(tensor,
                   executor->AllocTensor(tensor->GetStorageShape(), tensor->GetViewShape(), type,
                                         tensor->GetStorageFormat(), tensor->GetViewFormat()),
                   executor);
}

}  // namespace l0op

namespace op {

using namespace opcov::host;

const aclTensor* CopyToNpu(const aclTensor* onHost, aclOpExecutor* executor) {
  if (onHost->GetPlacement() != gert::kOnHost) return Refuse("not a host tensor", onHost);
  const aclTensor* copy = AllocLike(onHost, executor);
  if (copy != nullptr) QueueBytes(__func__, onHost, copy, executor);
  return copy;
}

// The memory is never freed, since APIs keep such tables for later calls.
const aclTensor* CopyToNpuSync(const aclTensor* onHost, aclOpExecutor* executor) {
  executor->AbandonCache(true);
  if (onHost->GetPlacement() != gert::kOnHost) return Refuse("not a host tensor", onHost);
  const aclTensor* copy = AllocLike(onHost, executor);
  const size_t bytes = CalcShapeBytes(onHost->Size(), onHost->GetDataType());
  void* memory;
  if (copy == nullptr || aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS)
    return nullptr;
  aclrtMemcpy(memory, bytes, onHost->GetData(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  copy->SetFromWorkspace(false);
  copy->SetStorageAddr(memory);
  return copy;
}

aclnnStatus CopyNpuToNpu(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor) {
  if (FailsOnRequest(__func__)) return ACLNN_ERR_INNER;
  if (from->GetPlacement() == gert::kOnHost || to->GetPlacement() == gert::kOnHost) {
    return Fail(ACLNN_ERR_INNER, "CopyNpuToNpu takes no host tensor");
  }
  QueueBytes(__func__, from, to, executor);
  return ACLNN_SUCCESS;
}

}  // namespace op
