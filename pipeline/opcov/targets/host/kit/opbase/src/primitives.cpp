// Contiguous, Cast and ViewCopy: all three are one copying kernel.
#include "opdev/primitives.h"

#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "opbase/src/plan.h"
#include "opdev/shape_utils.h"

namespace opcov::host {
namespace {

const Kernel kCopy{"Copy", Route::kNone,
                   [](const Launch& launch) { Copy(launch.inputs[0], launch.output); }};

const aclTensor* QueueCopy(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor) {
  for (const aclTensor* tensor : {from, to}) {
    if (ge::GetSizeByDataType(tensor->layout.type) < 0) {
      Fail(ACLNN_ERR_PARAM_INVALID, "cannot copy or cast %s",
           op::ToString(tensor->layout.type).GetString());
      return nullptr;
    }
    if (!op::IsContiguous(tensor) && !op::Validate(tensor)) {
      Fail(ACLNN_ERR_PARAM_INVALID, "the view %s reaches outside its storage",
           tensor->ToString().GetString());
      return nullptr;
    }
  }
  return QueueStep(executor, kCopy, Route::kNone, {{from}, {to}, {}}) == ACLNN_SUCCESS ? to
                                                                                       : nullptr;
}

// Lets the step that makes `from` write to `to`, as the toolkit does for a contiguous output.
bool RedirectLastStep(const aclTensor* from, const aclTensor* to, ExecutorState& state) {
  Plan& plan = *state.plan;
  const auto slot = state.workspaceOffsets.find(from);
  if (plan.steps.empty() || slot == state.workspaceOffsets.end() || !op::IsContiguous(to))
    return false;
  Operand& output = plan.steps.back().output;
  if (output.memory != aclTensor::Memory::kWorkspace || output.place != slot->second) return false;
  plan.tensorBytes = slot->second;
  state.workspaceOffsets.erase(slot);
  output = Resolve(state, to);
  return true;
}

}  // namespace
}  // namespace opcov::host

namespace l0op {

using namespace opcov::host;

const aclTensor* Contiguous(const aclTensor* tensor, aclOpExecutor* executor) {
  const Layout& layout = tensor->layout;
  if (op::IsContiguous(tensor)) return executor->CreateView(tensor, layout.shape, layout.offset);
  return QueueCopy(tensor, executor->AllocTensor(layout.shape, layout.type), executor);
}

const aclTensor* Cast(const aclTensor* tensor, op::DataType type, aclOpExecutor* executor) {
  if (tensor->layout.type == type) return tensor;
  return QueueCopy(tensor, executor->AllocTensor(tensor->layout.shape, type), executor);
}

const aclTensor* ViewCopy(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor) {
  if (from->layout.type != to->layout.type || from->layout.shape != to->layout.shape) {
    Fail(ACLNN_ERR_PARAM_INVALID, "the result %s and the output %s differ in dtype or shape",
         from->ToString().GetString(), to->ToString().GetString());
    return nullptr;
  }
  return RedirectLastStep(from, to, *executor->state) ? to : QueueCopy(from, to, executor);
}

}  // namespace l0op
