// Gives a plan's launches their addresses, and runs each one's kernel, or else its model, or else
// marks it as not modelled.
#include <cstdio>
#include <set>

#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "launcher/src/launcher.h"
#include "opbase/src/plan.h"
#include "opcov/host.h"

namespace opcov::host {
namespace {

// The bytes from an operand's lowest element to its highest. An empty tensor has none.
struct Extent {
  const Operand& operand;
  unsigned char* begin = nullptr;
  size_t bytes = 0;
  bool inside = true;
};

Extent ExtentOf(const Operand& operand) {
  const Layout& layout = operand.layout;
  if (layout.shape.GetShapeSize() == 0) return {operand};
  constexpr int64_t kBeyondAnyDevice = int64_t{1} << 48;
  int64_t lowest, highest;
  if (!Reach(layout, lowest, highest) || lowest <= -kBeyondAnyDevice || highest >= kBeyondAnyDevice)
    return {operand, nullptr, 0, false};
  const int64_t start = op::CalcShapeBytes(lowest, layout.type, true);
  const int64_t end = op::CalcShapeBytes(highest + 1, layout.type);
  auto* begin = static_cast<unsigned char*>(const_cast<void*>(operand.tensor.GetAddr())) + start;
  const size_t bytes = end - start;
  return {operand, begin, bytes,
          operand.IsOnHost() ? start >= 0 && static_cast<size_t>(end) <= operand.tensor.GetSize()
                             : IsDeviceMemory(begin, bytes)};
}

std::vector<Extent> ExtentsOf(const std::vector<Parameter>& parameters) {
  std::vector<Extent> extents;
  for (const Parameter& parameter : parameters) {
    for (const Operand& operand : parameter.tensors) extents.push_back(ExtentOf(operand));
  }
  return extents;
}

bool AllInside(const std::vector<Extent>& extents) {
  return std::all_of(extents.begin(), extents.end(),
                     [](const Extent& extent) { return extent.inside; });
}

bool HasGaps(const Layout& layout) { return !IsDense(layout.shape, layout.strides); }

View Open(const Extent& extent, Access access) {
  const Operand& operand = extent.operand;
  if (operand.IsOnHost() || extent.bytes == 0) return {operand.layout, operand.First()};
  unsigned char* begin = OpenDeviceMemory(extent.begin, extent.bytes, access);
  return {operand.layout, begin + (operand.First() - extent.begin)};
}

void FillWithPattern(const Extent& output) {
  const Layout& layout = output.operand.layout;
  if (output.bytes == 0) return;
  const bool byElements = HasGaps(layout) && CanCopy(layout.type, layout.type);
  const View view = Open(output, byElements ? Access::kUpdate : Access::kOverwrite);
  if (!byElements) {
    std::memset(view.first - (output.operand.First() - output.begin), OPCOV_HOST_PATTERN,
                output.bytes);
    return;
  }
  alignas(16) unsigned char element[16];
  std::memset(element, OPCOV_HOST_PATTERN, sizeof element);
  Copy({{layout.type}, element}, view);
}

// Runs the launches of one call.
class Queue {
 public:
  explicit Queue(aclrtStream stream) : stream_(stream) {}

  // False when the rest of the plan must be skipped.
  bool Run(const Launch& launch, const std::vector<OperandUse>& uses, bool makesResult,
           const std::vector<aclTensor*>& resizable = {}) {
    if (launch.IsEmpty()) return true;
    const Model* model = ModelFor(launch);
    const std::vector<Extent> inputs = ExtentsOf(launch.inputs),
                              outputs = ExtentsOf(launch.outputs);
    // Nobody knows how much of its inputs a kernel without a model reads.
    if ((model != nullptr && !AllInside(inputs)) || !AllInside(outputs)) return Overrun(launch);
    for (const Extent& input : inputs) {
      if (const char* source = opcovHostNotModelled(input.begin, input.bytes)) {
        const std::string reason = std::string("its input comes from ") + source;
        return LeaveUnverified(launch, outputs, reason, model != nullptr ? source : launch.type);
      }
    }
    if (launch.route != Route::kNone) {
      const KernelResult result = RunKernel(launch, uses);
      if (result.whyNot.empty()) return Accept(launch, result, outputs, resizable);
      // A kernel that stopped halfway may have spoilt what the model would read.
      if (result.started || model == nullptr)
        return LeaveUnverified(launch, outputs, result.whyNot, launch.type);
      LogLaunch(launch, "model", result.whyNot);
    }
    if (model == nullptr) return LeaveUnverified(launch, outputs, "", launch.type);
    const Extent& output = outputs[0];
    ModelCall call{launch};
    for (const Extent& input : inputs) call.inputs.push_back(Open(input, Access::kRead));
    if (makesResult && call.Has("unwritten")) return false;
    // The gaps of a strided output keep what they held.
    const bool gaps = HasGaps(output.operand.layout);
    call.output = Open(output, gaps ? Access::kUpdate : Access::kOverwrite);
    if (!gaps) MarkNotModelled(output.begin, output.bytes, nullptr);
    RunModel(*model, call, makesResult);
    return true;
  }

 private:
  static bool Accept(const Launch& launch, const KernelResult& result,
                     const std::vector<Extent>& outputs, const std::vector<aclTensor*>& resizable) {
    LogLaunch(launch, "kernel", "");
    for (const Extent& output : outputs) {
      if (!HasGaps(output.operand.layout)) MarkNotModelled(output.begin, output.bytes, nullptr);
    }
    for (const auto& [index, shape] : result.shapes) {
      aclTensor* tensor = index < resizable.size() ? resizable[index] : nullptr;
      if (tensor == nullptr) continue;
      tensor->SetStorageShape(shape);
      tensor->SetOriginalShape(shape);
      tensor->SetViewShape(shape);
    }
    return true;
  }

  bool LeaveUnverified(const Launch& launch, const std::vector<Extent>& outputs,
                       const std::string& reason, const char* blamed) {
    if (launch.route != Route::kNone) LogLaunch(launch, "nothing", reason);
    Announce(blamed);
    for (const Extent& output : outputs) {
      FillWithPattern(output);
      MarkNotModelled(output.begin, output.bytes, blamed);
    }
    return true;
  }

  bool Overrun(const Launch& launch) const {
    const aclError error = launch.route == Route::kAiCpu ? ACL_ERROR_RT_AICPU_EXCEPTION
                                                         : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
    FailStream(stream_,
               Fail(error, "%s: a tensor or the workspace is not inside memory from aclrtMalloc",
                    launch.type));
    return false;
  }

  // The test may have left a line unfinished.
  void Announce(const char* type) {
    if (announced_.insert(type).second) std::printf("\n[opcov] not modelled: %s\n", type);
  }

  aclrtStream stream_;
  std::set<const char*> announced_;
};

void Place(Operand& operand, const Buffer& buffer, const ExecutorState& state, void* workspace) {
  const void* memory = buffer.constant.data();
  if (buffer.memory == Buffer::kCaller) memory = state.arguments[buffer.place]->address;
  if (buffer.memory == Buffer::kWorkspace) memory = static_cast<char*>(workspace) + buffer.place;
  const auto placement = buffer.memory == Buffer::kConstant ? gert::kOnHost : gert::kOnDeviceHbm;
  operand.tensor.SetData(
      gert::TensorData(const_cast<void*>(memory), nullptr, buffer.constant.size(), placement));
  int64_t& offset = operand.layout.offset;
  if (__builtin_add_overflow(offset, buffer.offset, &offset)) offset = INT64_MAX;
}

Launch WithAddresses(const Step& step, const ExecutorState& state, void* workspace) {
  const Plan& plan = *state.plan;
  Launch launch = step.launch;
  auto buffer = step.buffers.begin();
  ForEachOperand(
      launch, [&](Operand& operand) { Place(operand, plan.buffers[*buffer++], state, workspace); });
  PlaceWorkspaces(launch, static_cast<char*>(workspace) + plan.tilingOffset);
  return launch;
}

size_t TensorCount(const std::vector<Parameter>& parameters) {
  size_t count = 0;
  for (const Parameter& parameter : parameters) count += parameter.tensors.size();
  return count;
}

// Whether one of the steps from `begin` to `end` has that memory among its inputs, or its outputs.
bool IsOperandOf(const Plan& plan, const Buffer& buffer, const Step* begin, const Step* end,
                 bool asInput) {
  return std::any_of(begin, end, [&](const Step& step) {
    const auto outputs = step.buffers.begin() + TensorCount(step.launch.inputs);
    const auto same = [&](size_t other) {
      return plan.buffers[other].memory == buffer.memory &&
             plan.buffers[other].place == buffer.place;
    };
    return asInput ? std::any_of(step.buffers.begin(), outputs, same)
                   : std::any_of(outputs, step.buffers.end(), same);
  });
}

// An API may rely on what it was given as an input, and on what its earlier launches wrote.
std::vector<OperandUse> UsesOf(const Step& step, const ExecutorState& state) {
  const Plan& plan = *state.plan;
  const Step *first = plan.steps.data(), *end = first + plan.steps.size();
  const auto [firstOutput, pastOutputs] = state.declaredOutputs;
  const size_t inputCount = TensorCount(step.launch.inputs);
  std::vector<OperandUse> uses;
  if (step.launch.route != Route::kAiCore || !step.launch.tiling) return uses;
  for (size_t index : step.buffers) {
    const Buffer& buffer = plan.buffers[index];
    const bool temporary = buffer.memory == Buffer::kWorkspace;
    const bool onlyOutput =
        uses.size() >= inputCount && (step.launch.fromGeneratedApi ||
                                      (buffer.place >= firstOutput && buffer.place < pastOutputs));
    uses.push_back({!(temporary || onlyOutput) || IsOperandOf(plan, buffer, first, &step, false),
                    !temporary || IsOperandOf(plan, buffer, &step + 1, end, true)});
  }
  return uses;
}

}  // namespace

bool Execute(const Launch& launch, aclrtStream stream) {
  std::vector<OperandUse> uses(TensorCount(launch.inputs));
  uses.resize(uses.size() + TensorCount(launch.outputs), {false, true});
  if (CanStart(launch)) return Queue(stream).Run(launch, uses, true);
  ReportRefusal(launch);
  return false;
}

void RunPlan(const ExecutorState& state, void* workspace, aclrtStream stream) {
  const std::vector<Step>& steps = state.plan->steps;
  const auto last = std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) {
    return step.launch.route != Route::kNone;
  });
  Queue queue(stream);
  for (const Step& step : steps) {
    const bool makesResult = last != steps.rend() && &step == &*last;
    const Launch launch = WithAddresses(step, state, workspace);
    if (!queue.Run(launch, UsesOf(step, state), makesResult, step.outputs)) return;
  }
}

}  // namespace opcov::host
