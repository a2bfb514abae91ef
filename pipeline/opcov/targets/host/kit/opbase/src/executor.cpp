// The first phase: intermediate tensors and the queue of launches.
#include <utility>

#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "opbase/src/plan.h"
#include "opdev/op_dfx.h"
#include "opdev/shape_utils.h"

namespace opcov::host {
namespace {

constexpr uint64_t kWorkspaceAlignment = 512;

aclTensor* NewConstant(aclOpExecutor& executor, op::DataType from, const void* values,
                       int64_t count, op::DataType type) {
  aclTensor* tensor = executor.AllocTensor({count}, type);
  tensor->memory = aclTensor::Memory::kConstant;
  tensor->constant.resize(count * std::max(ge::GetSizeByDataType(type), 0));
  return Convert(from, values, type, tensor->constant.data(), count) ? tensor : nullptr;
}

uint64_t WorkspaceOffset(ExecutorState& state, const aclTensor* tensor) {
  uint64_t& used = state.plan->tensorBytes;
  const auto [entry, isNew] = state.workspaceOffsets.emplace(tensor, used);
  if (isNew) {
    const uint64_t bytes =
        static_cast<uint64_t>(tensor->Size()) * ge::GetSizeByDataType(tensor->layout.type);
    used += (bytes + kWorkspaceAlignment - 1) / kWorkspaceAlignment * kWorkspaceAlignment;
  }
  return entry->second;
}

uint64_t CallerIndex(ExecutorState& state, const aclTensor* tensor) {
  auto& known = state.callerTensors;
  const size_t index = std::find(known.begin(), known.end(), tensor) - known.begin();
  if (index == known.size()) {
    // The API did not declare this tensor, so the cache key does not describe it.
    known.push_back(tensor);
    state.addresses.push_back(tensor->data);
    state.plan->cacheable = false;
  }
  return index;
}

aclnnStatus QueueOperator(uint32_t type, bool onAiCpu, aclOpExecutor* executor,
                          const LaunchArguments& arguments) {
  const Kernel& kernel = Kernels()[type];
  const Route route = onAiCpu ? Route::kAiCpu : kernel.route;
  if (auto status = QueueStep(executor, kernel, route, arguments)) return status;
  Plan& plan = *executor->state->plan;
  plan.route = route;
  if (!onAiCpu) return RunTiling(kernel.type, arguments, plan);
  plan.cacheable = false;
  return ACLNN_SUCCESS;
}

}  // namespace

uint32_t OpTypeId(const char* type) {
  const auto& kernels = Kernels();
  for (uint32_t id = 0; id < kernels.size(); ++id) {
    if (std::strcmp(kernels[id].type, type) == 0) return id;
  }
  Stop("the host runtime has no kernel for the operator type %s. Use --target npu or simulator.",
       type);
}

Operand Resolve(ExecutorState& state, const aclTensor* tensor) {
  const aclTensor* owner = tensor->viewOf != nullptr ? tensor->viewOf : tensor;
  Operand operand{tensor->layout, owner->memory, 0, owner->constant};
  if (owner->memory == aclTensor::Memory::kCaller) operand.place = CallerIndex(state, owner);
  if (owner->memory == aclTensor::Memory::kWorkspace) operand.place = WorkspaceOffset(state, owner);
  return operand;
}

aclnnStatus QueueStep(aclOpExecutor* executor, const Kernel& kernel, Route route,
                      const LaunchArguments& arguments) {
  const auto& inputs = arguments.inputs;
  if (std::count(inputs.begin(), inputs.end(), nullptr) != 0 ||
      arguments.outputs.at(0) == nullptr) {
    return Fail(ACLNN_ERR_INNER_NULLPTR, "%s was given a null tensor", kernel.type);
  }
  ExecutorState& state = *executor->state;
  Step step{&kernel, route, {}, {}, arguments.attributes};
  step.inputs.reserve(inputs.size());
  for (const aclTensor* input : inputs) step.inputs.push_back(Resolve(state, input));
  step.output = Resolve(state, arguments.outputs[0]);
  state.plan->steps.push_back(std::move(step));
  return ACLNN_SUCCESS;
}

LaunchArguments* FreshArguments() {
  thread_local LaunchArguments arguments;
  arguments.inputs.clear();
  arguments.outputs.clear();
  arguments.attributes.clear();
  return &arguments;
}

aclnnStatus QueueOnAiCore(uint32_t type, aclOpExecutor* executor,
                          const LaunchArguments* arguments) {
  return QueueOperator(type, false, executor, *arguments);
}

aclnnStatus QueueOnAiCpu(uint32_t (*typeId)(), aclOpExecutor* executor,
                         const op::FVector<std::string>&, const LaunchArguments* arguments) {
  return QueueOperator(typeId(), true, executor, *arguments);
}

aclnnStatus InferBroadcastShape(const LaunchArguments* arguments) {
  op::Shape shape;
  for (const aclTensor* input : arguments->inputs) {
    if (!op::BroadcastInferShape(shape, input->layout.shape, shape))
      return ACLNN_ERR_INNER_INFERSHAPE_ERROR;
  }
  for (const aclTensor* output : arguments->outputs) {
    auto* tensor = const_cast<aclTensor*>(output);
    tensor->layout.shape = tensor->storageShape = shape;
    op::ToContiguousStrides(shape, tensor->layout.strides);
  }
  return ACLNN_SUCCESS;
}

}  // namespace opcov::host

op::internal::AicpuTaskSpace::AicpuTaskSpace(const std::string&) {}

op::internal::AicpuTaskSpace::~AicpuTaskSpace() = default;

aclOpExecutor::aclOpExecutor() : state(std::make_unique<opcov::host::ExecutorState>()) {
  AdoptArguments(*state);
}

aclOpExecutor::~aclOpExecutor() = default;

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& shape, op::DataType type,
                                      op::Format format) {
  aclTensor* tensor = state->ownTensors.emplace_back(std::make_unique<aclTensor>()).get();
  tensor->layout.type = type;
  tensor->layout.shape = tensor->storageShape = shape;
  op::ToContiguousStrides(shape, tensor->layout.strides);
  tensor->format = format;
  tensor->memory = aclTensor::Memory::kWorkspace;
  return tensor;
}

aclTensor* aclOpExecutor::AllocTensor(op::DataType type, op::Format storageFormat, op::Format) {
  return AllocTensor(op::Shape(), type, storageFormat);
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape,
                                     int64_t offset) {
  aclTensor* view = AllocTensor(shape, tensor->layout.type, tensor->format);
  view->layout.offset = offset;
  view->viewOf = tensor->viewOf != nullptr ? tensor->viewOf : tensor;
  return view;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape,
                                     const op::Shape& storageShape, const op::Strides& strides,
                                     int64_t offset) {
  aclTensor* view = CreateView(tensor, shape, offset);
  view->storageShape = storageShape;
  view->layout.strides = strides;
  return view;
}

const aclTensor* aclOpExecutor::ConvertToTensor(const int64_t* values, uint64_t count,
                                                op::DataType type) {
  return opcov::host::NewConstant(*this, ge::DT_INT64, values, count, type);
}

const aclTensor* aclOpExecutor::ConvertToTensor(const aclScalar* value, op::DataType type) {
  aclTensor* tensor = opcov::host::NewConstant(*this, value->type, value->bytes, 1, type);
  if (tensor != nullptr) {
    // Rank 0, so that it broadcasts against a scalar tensor too.
    tensor->layout.shape = tensor->storageShape = op::Shape();
    tensor->layout.strides.clear();
  }
  return tensor;
}

uint64_t aclOpExecutor::GetWorkspaceSize() const {
  return state->plan->tensorBytes + state->plan->tilingBytes;
}

UniqueExecutor::UniqueExecutor() : executor_(new aclOpExecutor()) {
  executor_->state->plan = std::make_shared<opcov::host::Plan>();
}

UniqueExecutor::~UniqueExecutor() { delete executor_; }

void UniqueExecutor::ReleaseTo(aclOpExecutor** executor) {
  if (executor == nullptr) return;
  FinishPlanning(*executor_->state);
  *executor = opcov::host::HandToCaller(std::exchange(executor_, nullptr));
}
