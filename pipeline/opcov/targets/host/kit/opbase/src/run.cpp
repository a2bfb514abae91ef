// Binds a plan to addresses, and runs each step's model or marks its outputs as not modelled.
#include <cstdio>
#include <set>

#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "opbase/src/plan.h"
#include "opcov/host.h"

namespace opcov::host {
namespace {

struct Bound {
  View view;
  // From the lowest element to the highest. An empty tensor has no bytes.
  unsigned char* begin = nullptr;
  size_t bytes = 0;
  bool inside = true;
};

Bound Bind(const Operand& operand, const ExecutorState& state, void* workspace) {
  const Buffer& buffer = state.plan->buffers[operand.buffer];
  Bound bound{{operand.layout}};
  Layout& layout = bound.view.layout;
  if (layout.shape.GetShapeSize() == 0) return bound;
  constexpr int64_t kBeyondAnyDevice = int64_t{1} << 48;
  int64_t lowest, highest;
  bound.inside = !__builtin_add_overflow(layout.offset, buffer.offset, &layout.offset) &&
                 Reach(layout, lowest, highest) && lowest > -kBeyondAnyDevice &&
                 highest < kBeyondAnyDevice;
  if (!bound.inside) return bound;

  const void* memory = buffer.constant.data();
  if (buffer.memory == Buffer::kCaller) memory = state.arguments[buffer.place]->address;
  if (buffer.memory == Buffer::kWorkspace) memory = static_cast<char*>(workspace) + buffer.place;
  auto* base = static_cast<unsigned char*>(const_cast<void*>(memory));
  const int64_t start = op::CalcShapeBytes(lowest, layout.type, true);
  const int64_t end = op::CalcShapeBytes(highest + 1, layout.type);
  bound.view.first = base + op::CalcShapeBytes(layout.offset, layout.type, true);
  bound.begin = base + start;
  bound.bytes = end - start;
  bound.inside = buffer.memory == Buffer::kConstant
                     ? start >= 0 && static_cast<size_t>(end) <= buffer.constant.size()
                     : IsDeviceMemory(bound.begin, bound.bytes);
  return bound;
}

void FillWithPattern(const Bound& output) {
  const Layout& layout = output.view.layout;
  if (output.bytes == 0) return;
  if (IsDense(layout.shape, layout.strides) || !CanCopy(layout.type, layout.type)) {
    std::memset(output.begin, OPCOV_HOST_PATTERN, output.bytes);
    return;
  }
  alignas(16) unsigned char element[16];
  std::memset(element, OPCOV_HOST_PATTERN, sizeof element);
  Copy({{layout.type}, element}, output.view);
}

class PlanRun {
 public:
  PlanRun(const ExecutorState& state, void* workspace, aclrtStream stream)
      : state_(state), workspace_(workspace), stream_(stream) {}

  // False when the rest of the plan must be skipped.
  bool Run(const Step& step, bool makesResult) {
    const std::vector<Bound> inputs = BindAll(step.inputs), outputs = BindAll(step.outputs);
    const auto isEmpty = [](const Bound& bound) { return bound.inside && bound.bytes == 0; };
    if (!outputs.empty() && std::all_of(outputs.begin(), outputs.end(), isEmpty)) return true;
    const char* unmodelled = step.model == nullptr ? step.type : nullptr;
    for (const Bound& input : inputs) {
      // Nobody knows how much of its inputs a kernel without a model reads.
      if (step.model != nullptr && !input.inside) return Overrun(step);
      if (unmodelled == nullptr) unmodelled = opcovHostNotModelled(input.begin, input.bytes);
    }
    for (const Bound& output : outputs) {
      if (!output.inside) return Overrun(step);
    }
    if (unmodelled != nullptr) {
      Announce(unmodelled);
      for (const Bound& output : outputs) {
        FillWithPattern(output);
        MarkNotModelled(output.begin, output.bytes, unmodelled);
      }
      return true;
    }
    const Bound& output = outputs[0];
    Launch launch{step.route, {}, output.view, step.attributes};
    for (const Bound& input : inputs) launch.inputs.push_back(input.view);
    // The gaps of a strided output keep what they held.
    if (IsDense(output.view.layout.shape, output.view.layout.strides))
      MarkNotModelled(output.begin, output.bytes, nullptr);
    return RunKernel(*step.model, launch, makesResult);
  }

 private:
  std::vector<Bound> BindAll(const std::vector<Operand>& operands) const {
    std::vector<Bound> bound;
    for (const Operand& operand : operands) bound.push_back(Bind(operand, state_, workspace_));
    return bound;
  }

  bool Overrun(const Step& step) const {
    const aclError error = step.route == Route::kAiCpu ? ACL_ERROR_RT_AICPU_EXCEPTION
                                                       : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
    FailStream(stream_,
               Fail(error, "%s: a tensor or the workspace is not inside memory from aclrtMalloc",
                    step.type));
    return false;
  }

  // The test may have left a line unfinished.
  void Announce(const char* type) {
    if (announced_.insert(type).second) std::printf("\n[opcov] not modelled: %s\n", type);
  }

  const ExecutorState& state_;
  void* workspace_;
  aclrtStream stream_;
  std::set<const char*> announced_;
};

}  // namespace

void RunPlan(const ExecutorState& state, void* workspace, aclrtStream stream) {
  const std::vector<Step>& steps = state.plan->steps;
  const auto last = std::find_if(steps.rbegin(), steps.rend(),
                                 [](const Step& step) { return step.route != Route::kNone; });
  PlanRun run(state, workspace, stream);
  for (const Step& step : steps) {
    if (!run.Run(step, last != steps.rend() && &step == &*last)) return;
  }
}

}  // namespace opcov::host
