// The second phase: binds a plan to addresses and runs its kernels.
#include "acl/src/device.h"
#include "opbase/src/plan.h"

namespace opcov::host {
namespace {

Handles<aclOpExecutor>& LiveExecutors() { return Immortal<Handles<aclOpExecutor>>(); }

aclnnStatus CheckExecutor(aclOpExecutor* executor) {
  if (executor == nullptr) return Fail(ACLNN_ERR_PARAM_NULLPTR, "the executor is null");
  if (LiveExecutors().Find(executor) != nullptr) return ACLNN_SUCCESS;
  return Fail(ACLNN_ERR_PARAM_INVALID, "the executor was already run or destroyed");
}

// False when the view reaches outside device memory.
bool Bind(const Operand& operand, const ExecutorState& state, void* workspace, View& view) {
  const Layout& layout = operand.layout;
  const int64_t size = ge::GetSizeByDataType(layout.type);
  view.layout = layout;
  if (operand.memory == aclTensor::Memory::kConstant) {
    view.first = const_cast<unsigned char*>(operand.constant.data());
    return true;
  }
  auto* base = operand.memory == aclTensor::Memory::kCaller
                   ? static_cast<unsigned char*>(state.addresses[operand.place])
                   : static_cast<unsigned char*>(workspace) + operand.place;
  constexpr int64_t kBeyondAnyDevice = int64_t{1} << 48;
  int64_t lowest, highest;
  if (size < 0 || !Reach(layout, lowest, highest)) return false;
  if (lowest < -kBeyondAnyDevice || highest > kBeyondAnyDevice) return false;
  view.first = base + layout.offset * size;
  return IsDeviceMemory(base + lowest * size, (highest - lowest + 1) * size);
}

void RunSteps(const ExecutorState& state, void* workspace, aclrtStream stream) {
  for (const Step& step : state.plan->steps) {
    if (step.output.layout.shape.GetShapeSize() == 0) continue;
    Launch launch{step.route, std::vector<View>(step.inputs.size()), {}, step.attributes};
    bool bound = Bind(step.output, state, workspace, launch.output);
    for (size_t index = 0; index < step.inputs.size(); ++index) {
      bound = bound && Bind(step.inputs[index], state, workspace, launch.inputs[index]);
    }
    if (!bound) {
      const aclError error = step.route == Route::kAiCpu ? ACL_ERROR_RT_AICPU_EXCEPTION
                                                         : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
      FailStream(stream,
                 Fail(error, "%s: a tensor or the workspace is not inside memory from aclrtMalloc",
                      step.kernel->type));
      return;
    }
    if (!RunKernel(*step.kernel, launch)) return;
  }
}

aclnnStatus CheckAndRun(const ExecutorState& state, void* workspace, uint64_t workspaceSize,
                        aclrtStream stream) {
  if (workspaceSize > 0 && workspace == nullptr)
    return Fail(ACLNN_ERR_PARAM_NULLPTR, "the workspace is null");
  if (!IsStream(stream)) return Fail(ACLNN_ERR_RUNTIME_ERROR, "%p is not a live stream", stream);
  RunSteps(state, workspace, stream);
  return ACLNN_SUCCESS;
}

}  // namespace

aclOpExecutor* HandToCaller(aclOpExecutor* executor) { return LiveExecutors().Add(executor); }

}  // namespace opcov::host

using namespace opcov::host;

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream) {
  if (auto status = CheckExecutor(executor)) return status;
  const aclnnStatus status = CheckAndRun(*executor->state, workspace, workspaceSize, stream);
  if (!executor->state->repeatable) LiveExecutors().Destroy(executor);
  return status;
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  if (auto status = CheckExecutor(executor)) return status;
  executor->state->repeatable = true;
  return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  if (auto status = CheckExecutor(executor)) return status;
  LiveExecutors().Destroy(executor);
  return ACLNN_SUCCESS;
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                             void* address) {
  if (auto status = CheckExecutor(executor)) return status;
  auto& addresses = executor->state->addresses;
  if (index >= addresses.size())
    return Fail(ACLNN_ERR_PARAM_INVALID, "the call has no tensor %zu", index);
  if (auto status = aclSetRawTensorAddr(tensor, address)) return status;
  addresses[index] = address;
  return ACLNN_SUCCESS;
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* address) {
  return aclSetTensorAddr(executor, index, tensor, address);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* address) {
  if (auto status = CheckExecutor(executor)) return status;
  return aclSetTensorAddr(executor, executor->state->inputCount + index, tensor, address);
}
