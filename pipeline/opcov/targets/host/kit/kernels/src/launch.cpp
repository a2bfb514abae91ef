#include "kernels/src/launch.h"

#include "acl/src/device.h"
#include "launcher/src/launcher.h"
#include "opdev/data_type_utils.h"
#include "opdev/op_errno.h"
#include "opdev/shape_utils.h"

namespace opcov::host {
namespace {

// A task holds its block count in 16 bits.
constexpr uint32_t kMostBlocks = 65535;

void PointAt(std::vector<Parameter>& parameters, std::vector<std::vector<gert::Tensor*>>& groups) {
  groups.resize(parameters.size());
  for (size_t index = 0; index < parameters.size(); ++index) {
    groups[index].clear();
    for (Operand& operand : parameters[index].tensors) groups[index].push_back(&operand.tensor);
  }
}

}  // namespace

const char* RouteName(Route route) {
  static const char* const kNames[] = {"none", "aicore", "cube", "aicpu", "dsa"};
  return kNames[static_cast<int>(route)];
}

bool Reach(const Layout& layout, int64_t& lowest, int64_t& highest) {
  lowest = highest = layout.offset;
  for (size_t axis = 0; axis < layout.shape.GetDimNum(); ++axis) {
    int64_t span;
    if (layout.shape[axis] <= 0) return false;
    if (__builtin_mul_overflow(layout.shape[axis] - 1, layout.strides[axis], &span)) return false;
    int64_t& end = span < 0 ? lowest : highest;
    if (__builtin_add_overflow(end, span, &end)) return false;
  }
  return true;
}

bool IsDense(const op::Shape& shape, const op::Strides& strides) {
  uint64_t expected = 1;
  for (size_t axis = std::min(shape.GetDimNum(), strides.size()); axis-- > 0;
       expected *= shape[axis]) {
    if (shape[axis] != 1 && strides[axis] != static_cast<int64_t>(expected)) return false;
  }
  return true;
}

Operand Operand::Dense(op::DataType type, const op::Shape& shape, void* address, op::Format format,
                       gert::TensorPlacement placement) {
  Operand operand{{type, shape}, {{}, {format, format, {}}, placement, type, address}};
  op::ToContiguousStrides(shape, operand.layout.strides);
  operand.tensor.MutableOriginShape() = operand.tensor.MutableStorageShape() = shape;
  if (operand.IsOnHost()) operand.tensor.SetSize(op::CalcShapeBytes(shape.GetShapeSize(), type));
  return operand;
}

unsigned char* Operand::First() const {
  return reinterpret_cast<unsigned char*>(reinterpret_cast<uintptr_t>(tensor.GetAddr()) +
                                          op::CalcShapeBytes(layout.offset, layout.type, true));
}

double Launch::Number(size_t attribute, double fallback) const {
  const auto number = [=](const auto& value) -> double {
    if constexpr (std::is_arithmetic_v<std::decay_t<decltype(value)>>) return value;
    return fallback;
  };
  return attribute < attributes.size() ? std::visit(number, attributes[attribute]) : fallback;
}

bool Launch::IsEmpty() const {
  for (const Parameter& output : outputs) {
    for (const Operand& operand : output.tensors) {
      if (operand.layout.shape.GetShapeSize() != 0) return false;
    }
  }
  return !outputs.empty();
}

const Node& NodeOf(Launch& launch) {
  thread_local Node node;
  node.type = launch.type;
  PointAt(launch.inputs, node.inputs);
  PointAt(launch.outputs, node.outputs);
  node.attributes = launch.attributes;
  node.deterministic = launch.deterministic;
  node.fromGeneratedApi = launch.fromGeneratedApi;
  return node;
}

// A tiling may use as much room as it is offered, and do without more. One that cannot keeps its
// first result, which becomes a finding.
static void FitIntoRoom(Launch& launch) {
  const size_t room = DeclaredRoom(launch);
  if (room == 0 || launch.tiling->data.size() <= room || launch.tiling->structBytes > room) return;
  Tiling again;
  if (Tile(NodeOf(launch), again, room) == Outcome::kDone && again.data.size() <= room)
    launch.tiling = std::move(again);
}

Outcome Tile(Launch& launch) {
  const Outcome outcome = Tile(NodeOf(launch), launch.tiling.emplace());
  if (outcome != Outcome::kDone) launch.tiling.reset();
  if (launch.tiling && launch.fromGeneratedApi) FitIntoRoom(launch);
  if (launch.tiling) ShowTiling(launch);
  return outcome;
}

void PlaceWorkspaces(Launch& launch, void* memory) {
  launch.workspaces.clear();
  if (!launch.tiling) return;
  auto next = reinterpret_cast<uintptr_t>(memory);
  for (uint64_t bytes : launch.tiling->workspaceSizes) {
    launch.workspaces.push_back(reinterpret_cast<void*>(next));
    next += bytes;
  }
}

bool CanStart(const Launch& launch) {
  if (!launch.tiling || launch.tiling->fromStandIn || launch.IsEmpty()) return true;
  const uint32_t blocks = launch.tiling->blockDim;
  if (blocks >= 1 && blocks <= kMostBlocks) return true;
  Fail(ACLNN_ERR_RUNTIME_ERROR, "the tiling of %s asks for %u blocks, but a device starts 1 to %u",
       launch.type, blocks, kMostBlocks);
  return false;
}

}  // namespace opcov::host
