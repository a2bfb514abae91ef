// Queues launches on the AI Core, the AI CPU and the random number unit.
#include "acl/src/device.h"
#include "opbase/src/experiments.h"
#include "opbase/src/node.h"
#include "opbase/src/plan.h"
#include "opdev/aicpu/aicpu_task.h"

namespace opcov::host {
namespace {

using op::OpArgType;

void AddOperand(ExecutorState& state, Step& step, Parameter& parameter, const aclTensor* tensor) {
  parameter.tensors.push_back({LayoutOf(tensor), *tensor->GetTensor()});
  step.buffers.push_back(Use(state, tensor));
}

void AddOperands(ExecutorState& state, Step& step, Parameter& parameter,
                 const op::OpArg& argument) {
  parameter.isList = argument.type == OpArgType::OPARG_ACLTENSOR_LIST;
  ForEachTensor(argument,
                [&](const aclTensor* tensor) { AddOperand(state, step, parameter, tensor); });
}

}  // namespace

Step MakeStep(ExecutorState& state, const char* type, Route route, op::OpArgContext& arguments) {
  const Model* model = route == Route::kAiCore ? FindModel(type) : nullptr;
  Step step{{type, model != nullptr ? model->route : route}};
  Launch& launch = step.launch;
  launch.deterministic = IsDeterministic();
  const auto& lists = arguments.lists;
  launch.inputs.reserve(lists[op::OP_INPUT_ARG].size());
  for (const op::OpArg& input : lists[op::OP_INPUT_ARG])
    AddOperands(state, step, launch.inputs.emplace_back(), input);
  for (const op::OpArg& output : lists[op::OP_OUTPUT_ARG]) {
    AddOperands(state, step, launch.outputs.emplace_back(), output);
    if (!state.cacheKey.empty()) continue;
    const bool isTensor = output.type == OpArgType::OPARG_ACLTENSOR;
    step.outputs.push_back(isTensor ? static_cast<aclTensor*>(output->pointer) : nullptr);
  }
  for (const op::OpArg& shapes : lists[op::OP_OUTSHAPE_ARG])
    AddOperands(state, step, launch.outputShapes, shapes);
  for (const op::OpArg& scratch : lists[op::OP_WORKSPACE_ARG])
    ForEachTensor(scratch, [&](const aclTensor* tensor) { Use(state, tensor); });
  AddAttributes(lists[op::OP_ATTR_ARG], launch.attributes);
  return step;
}

bool TileStep(ExecutorState& state, Step& step) {
  Launch& launch = step.launch;
  // The loaded tiling was built for the real chip.
  if (IsPosing()) return true;
  if (!HasKernelFor(launch)) return false;
  if (Tile(launch) == Outcome::kFailed) {
    Fail(ACLNN_ERR_INNER_TILING_ERROR, "the tiling of %s failed", launch.type);
    return false;
  }
  // With none registered, the toolkit's built-in tiling would run, and that is never scored.
  if (!launch.tiling) return true;
  state.tilingBytes = std::max(state.tilingBytes, launch.tiling->WorkspaceBytes());
  state.plan->tilingKey = static_cast<int64_t>(launch.tiling->key);
  return true;
}

void QueueStep(ExecutorState& state, Step step) {
  state.plan->route = step.launch.route;
  state.plan->steps.push_back(std::move(step));
}

void QueueCopy(ExecutorState& state, const char* name, const aclTensor* from, const aclTensor* to) {
  Step& step = state.plan->steps.emplace_back(Step{{name, Route::kNone}});
  AddOperand(state, step, step.launch.inputs.emplace_back(), from);
  AddOperand(state, step, step.launch.outputs.emplace_back(), to);
  // Tensors of one element may differ in rank.
  if (from->Numel() == 1) step.launch.inputs[0].tensors[0].layout.shape.SetDimNum(0);
}

}  // namespace opcov::host

using namespace opcov::host;

aclnnStatus CreatAiCoreKernelLauncher(const char*, uint32_t type, aclOpExecutor* executor,
                                      op::OpArgContext* arguments) {
  if (executor == nullptr || arguments == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  ExecutorState& state = *executor->state;
  const char* name = OpTypeName(type);
  const auto& lists = arguments->lists;
  if (!lists[op::OP_OUTSHAPE_ARG].empty()) executor->AbandonCache(true);
  Step step = MakeStep(state, name, Route::kAiCore, *arguments);
  if (!AreWellFormed(name, lists[op::OP_INPUT_ARG], lists[op::OP_OUTPUT_ARG],
                     lists[op::OP_ATTR_ARG]) ||
      FailsOnRequest("ADD_TO_LAUNCHER_LIST_AICORE") || !TileStep(state, step)) {
    state.plan->refused = name;
    return ACLNN_ERR_INNER;
  }
  QueueStep(state, std::move(step));
  return ACLNN_SUCCESS;
}

void CreatDSAKernelLauncher(const char*, uint32_t type, DSA_TASK_TYPE, aclOpExecutor* executor,
                            op::OpArgContext* arguments) {
  executor->AbandonCache(true);
  ExecutorState& state = *executor->state;
  QueueStep(state, MakeStep(state, OpTypeName(type), Route::kDsa, *arguments));
}

namespace op::internal {

AicpuTaskSpace::AicpuTaskSpace(const std::string&, ge::UnknowShapeOpType, bool) {}
AicpuTaskSpace::~AicpuTaskSpace() = default;
void AicpuTaskSpace::SetRef(size_t, bool) {}

aclnnStatus QueueOnAiCpu(uint32_t type, aclOpExecutor* executor, const FVector<std::string>&,
                         OpArgContext* arguments) {
  if (FailsOnRequest("ADD_TO_LAUNCHER_LIST_AICPU")) return ACLNN_ERR_INNER;
  // The AI CPU also takes scalars and arrays as inputs.
  for (OpArg& input : arguments->lists[OP_INPUT_ARG]) {
    if (input.type == OpArgType::OPARG_ACLSCALAR) {
      const auto* scalar = static_cast<const aclScalar*>(input->pointer);
      input = executor->ConvertToTensor(scalar, scalar->GetDataType());
    } else if (input.type == OpArgType::OPARG_INT_LIST) {
      input =
          executor->ConvertToTensor(static_cast<const aclIntArray*>(input->pointer), ge::DT_INT64);
    }
  }
  executor->AbandonCache();
  ExecutorState& state = *executor->state;
  QueueStep(state, MakeStep(state, OpTypeName(type), Route::kAiCpu, *arguments));
  return ACLNN_SUCCESS;
}

}  // namespace op::internal
