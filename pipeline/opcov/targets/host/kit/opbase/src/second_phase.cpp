// The second phase: checks the executor and runs its plan.
#include <atomic>

#include "acl/src/device.h"
#include "launcher/src/launcher.h"
#include "opbase/src/plan.h"
#include "opcov/host.h"

namespace opcov::host {
namespace {

std::atomic<bool> kernelsSkipped{false};

Handles<aclOpExecutor>& LiveExecutors() { return Immortal<Handles<aclOpExecutor>>(); }

aclnnStatus CheckExecutor(aclOpExecutor* executor) {
  if (executor == nullptr) return Fail(ACLNN_ERR_PARAM_NULLPTR, "the executor is null");
  if (LiveExecutors().Find(executor) != nullptr) return ACLNN_SUCCESS;
  return Fail(ACLNN_ERR_PARAM_INVALID, "the executor was already run or destroyed");
}

aclnnStatus CheckAndRun(const ExecutorState& state, void* workspace, uint64_t workspaceSize,
                        aclrtStream stream) {
  if (!kernelsSkipped) {
    if (CheckContext("a launch") != ACL_SUCCESS) return ACLNN_ERR_RUNTIME_ERROR;
    if (workspaceSize > 0 && workspace == nullptr)
      return Fail(ACLNN_ERR_PARAM_NULLPTR, "the workspace is null");
    if (!IsStream(stream)) return Fail(ACLNN_ERR_RUNTIME_ERROR, "%p is not a live stream", stream);
  }
  if (const char* type = state.plan->refused)
    return Fail(ACLNN_ERR_INNER, "%s could not be queued, and the API went on", type);
  for (const Step& step : state.plan->steps) {
    if (CanStart(step.launch)) continue;
    ReportRefusal(step.launch);
    return ACLNN_ERR_RUNTIME_ERROR;
  }
  if (!kernelsSkipped) RunPlan(state, workspace, stream);
  // The toolkit caches a plan only once it has run.
  CachePlan(state);
  return ACLNN_SUCCESS;
}

}  // namespace

aclOpExecutor* HandToCaller(aclOpExecutor* executor) {
  executor->state->handedOver = true;
  return LiveExecutors().Add(executor);
}

void ForgetExecutor(aclOpExecutor* executor) { LiveExecutors().Remove(executor); }

}  // namespace opcov::host

using namespace opcov::host;

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream) {
  if (auto status = CheckExecutor(executor)) return status;
  const aclnnStatus status = CheckAndRun(*executor->state, workspace, workspaceSize, stream);
  if (!executor->state->repeats) delete executor;
  return status;
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  if (auto status = CheckExecutor(executor)) return status;
  if (!executor->state->plan->repeatable)
    return Fail(ACLNN_ERR_INNER, "this call cannot be repeated");
  executor->state->repeats = true;
  return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  if (auto status = CheckExecutor(executor)) return status;
  delete executor;
  return ACLNN_SUCCESS;
}

// The executor shares each tensor's storage, so the indices are not needed.
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t, aclTensor* tensor, void* address) {
  if (auto status = CheckExecutor(executor)) return status;
  return aclSetRawTensorAddr(tensor, address);
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t index, size_t member,
                                    aclTensorList* tensors, void* address) {
  if (tensors == nullptr) return ACLNN_ERR_INNER_NULLPTR;
  if (member >= tensors->Size())
    return Fail(ACLNN_ERR_PARAM_INVALID, "the list has no member %zu", member);
  return aclSetTensorAddr(executor, index, (*tensors)[member], address);
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* address) {
  return aclSetTensorAddr(executor, index, tensor, address);
}

aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t index, size_t member,
                                         aclTensorList* tensors, void* address) {
  return aclSetDynamicTensorAddr(executor, index, member, tensors, address);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* address) {
  return aclSetTensorAddr(executor, index, tensor, address);
}

aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t index, size_t member,
                                          aclTensorList* tensors, void* address) {
  return aclSetDynamicTensorAddr(executor, index, member, tensors, address);
}

void opcovHostSkipKernels(int skip) { kernelsSkipped = skip != 0; }
