// Gives a plan's launches their addresses, and runs each one's model or marks it as not modelled.
#include <cstdio>
#include <set>

#include "acl/src/device.h"
#include "kernels/src/elements.h"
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
  bool Run(const Launch& launch, bool makesResult) {
    if (launch.IsEmpty()) return true;
    const Model* model = ModelFor(launch);
    const std::vector<Extent> inputs = ExtentsOf(launch.inputs),
                              outputs = ExtentsOf(launch.outputs);
    // Nobody knows how much of its inputs a kernel without a model reads.
    if ((model != nullptr && !AllInside(inputs)) || !AllInside(outputs)) return Overrun(launch);
    const char* unmodelled = model == nullptr ? launch.type : nullptr;
    for (const Extent& input : inputs) {
      if (unmodelled == nullptr) unmodelled = opcovHostNotModelled(input.begin, input.bytes);
    }
    if (unmodelled != nullptr) {
      Announce(unmodelled);
      for (const Extent& output : outputs) {
        FillWithPattern(output);
        MarkNotModelled(output.begin, output.bytes, unmodelled);
      }
      return true;
    }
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

}  // namespace

bool Execute(const Launch& launch, aclrtStream stream) { return Queue(stream).Run(launch, true); }

void RunPlan(const ExecutorState& state, void* workspace, aclrtStream stream) {
  const std::vector<Step>& steps = state.plan->steps;
  const auto last = std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) {
    return step.launch.route != Route::kNone;
  });
  Queue queue(stream);
  for (const Step& step : steps) {
    const bool makesResult = last != steps.rend() && &step == &*last;
    if (!queue.Run(WithAddresses(step, state, workspace), makesResult)) return;
  }
}

}  // namespace opcov::host
