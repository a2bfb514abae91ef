// Queues launches on the AI Core, the AI CPU and the random number unit.
#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "opbase/src/experiments.h"
#include "opbase/src/node.h"
#include "opbase/src/plan.h"
#include "opdev/aicpu/aicpu_task.h"
#include "opdev/shape_utils.h"

namespace opcov::host {
namespace {

using op::OpArgType;

const Kernel kCopy{"Copy", Route::kNone,
                   [](const Launch& launch) { Copy(launch.inputs[0], launch.output); }};

// Other operators launch these types too, with operands that the model was not written for.
bool ModelFits(const Kernel& model, const Step& step) {
  if (step.inputs.size() != model.inputCount || step.outputs.size() != 1) return false;
  const Layout& output = step.outputs[0].layout;
  if (!IsComputable(output.type) || !IsDense(output.shape, output.strides)) return false;
  for (const Operand& operand : step.inputs) {
    op::Shape merged;
    if (!IsComputable(operand.layout.type)) return false;
    if (model.shapes != Shapes::kBroadcast) continue;
    if (!op::BroadcastInferShape(operand.layout.shape, output.shape, merged) ||
        merged != output.shape)
      return false;
  }
  if (step.inputs.back().layout.shape.GetShapeSize() == 0 && output.shape.GetShapeSize() != 0)
    return false;
  const Layout& first = step.inputs[0].layout;
  return model.shapes != Shapes::kAsFirstInput ||
         (first.type == output.type && first.shape == output.shape &&
          IsDense(first.shape, first.strides));
}

std::vector<Operand> UseAll(ExecutorState& state, const op::OpArgList& arguments) {
  std::vector<Operand> operands;
  operands.reserve(arguments.size());
  for (const op::OpArg& argument : arguments) {
    ForEachTensor(argument,
                  [&](const aclTensor* tensor) { operands.push_back(Use(state, tensor)); });
  }
  return operands;
}

double NumberOf(const op::OpArg& attribute) {
  const OpArgType kind = attribute.type;
  if (kind == OpArgType::OPARG_FLOAT || kind == OpArgType::OPARG_DOUBLE) return attribute->dvalue;
  return kind == OpArgType::OPARG_INT || kind == OpArgType::OPARG_BOOL ? attribute->ivalue : 0;
}

bool RunTiling(ExecutorState& state, const Node& node) {
  // The loaded tiling was built for the real chip.
  if (IsPosing()) return true;
  if (!HasKernelFor(node)) return false;
  Tiling tiling{};
  const Outcome outcome = Tile(node, tiling);
  // With none registered, the toolkit's built-in tiling would run, and that is never scored.
  if (outcome == Outcome::kNotRegistered) return true;
  if (outcome == Outcome::kFailed) {
    Fail(ACLNN_ERR_INNER_TILING_ERROR, "the tiling of %s failed", node.type.c_str());
    return false;
  }
  state.tilingBytes = std::max(state.tilingBytes, tiling.workspaceBytes);
  state.plan->tilingKey = static_cast<int64_t>(tiling.key);
  return true;
}

}  // namespace

void QueueStep(ExecutorState& state, const char* type, Route route, op::OpArgContext& arguments) {
  Step step{type, FindKernel(type), route, UseAll(state, arguments.lists[op::OP_INPUT_ARG]),
            UseAll(state, arguments.lists[op::OP_OUTPUT_ARG])};
  if (step.model != nullptr && route == Route::kAiCore) step.route = step.model->route;
  if (step.model != nullptr && !ModelFits(*step.model, step)) step.model = nullptr;
  for (const op::OpArg& attribute : arguments.lists[op::OP_ATTR_ARG])
    step.attributes.push_back(NumberOf(attribute));
  UseAll(state, arguments.lists[op::OP_WORKSPACE_ARG]);
  state.plan->route = step.route;
  state.plan->steps.push_back(std::move(step));
}

void QueueCopy(ExecutorState& state, const char* name, const aclTensor* from, const aclTensor* to) {
  const bool modelled = CanCopy(from->GetDataType(), to->GetDataType());
  Step& step =
      state.plan->steps.emplace_back(Step{name, modelled ? &kCopy : nullptr, Route::kNone});
  step.inputs.push_back(Use(state, from));
  step.outputs.push_back(Use(state, to));
  // Tensors of one element may differ in rank.
  if (from->Numel() == 1) step.inputs[0].layout.shape.SetDimNum(0);
}

}  // namespace opcov::host

using namespace opcov::host;

aclnnStatus CreatAiCoreKernelLauncher(const char*, uint32_t type, aclOpExecutor* executor,
                                      op::OpArgContext* arguments) {
  if (executor == nullptr || arguments == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  ExecutorState& state = *executor->state;
  const char* name = OpTypeName(type);
  auto& lists = arguments->lists;
  if (!lists[op::OP_OUTSHAPE_ARG].empty()) executor->AbandonCache(true);
  const Node* node =
      DescribeNode(name, lists[op::OP_INPUT_ARG], lists[op::OP_OUTPUT_ARG], lists[op::OP_ATTR_ARG]);
  if (node == nullptr || FailsOnRequest("ADD_TO_LAUNCHER_LIST_AICORE") ||
      !RunTiling(state, *node)) {
    state.plan->refused = name;
    return ACLNN_ERR_INNER;
  }
  QueueStep(state, name, Route::kAiCore, *arguments);
  return ACLNN_SUCCESS;
}

void CreatDSAKernelLauncher(const char*, uint32_t type, DSA_TASK_TYPE, aclOpExecutor* executor,
                            op::OpArgContext* arguments) {
  executor->AbandonCache(true);
  QueueStep(*executor->state, OpTypeName(type), Route::kDsa, *arguments);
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
  QueueStep(*executor->state, OpTypeName(type), Route::kAiCpu, *arguments);
  return ACLNN_SUCCESS;
}

}  // namespace op::internal
