// The record of one launch: all that a kernel, a model or the trace is told.
//
// An API call makes one for each kernel that it queues. To launch without an API, fill in the type,
// the operands and the attributes, call Tile, call PlaceWorkspaces, and pass it to Execute.
#pragma once

#include <optional>

#include "acl/acl_base.h"
#include "metadef/src/op_host.h"
#include "opcov/chip.h"
#include "opdev/common_types.h"

namespace opcov::host {

enum class Route { kNone, kAiCore, kCube, kAiCpu, kDsa };
const char* RouteName(Route route);

// Where the elements of a tensor lie in its storage.
struct Layout {
  op::DataType type = ge::DT_UNDEFINED;
  op::Shape shape;
  op::Strides strides;
  int64_t offset = 0;
};

// The lowest and highest element offsets of a view. False if it is empty or they overflow.
bool Reach(const Layout& layout, int64_t& lowest, int64_t& highest);

bool IsDense(const op::Shape& shape, const op::Strides& strides);

struct Operand {
  // A contiguous tensor in device memory, or with kOnHost one whose values tiling may read.
  static Operand Dense(op::DataType type, const op::Shape& shape, void* address,
                       op::Format format = ge::FORMAT_ND,
                       gert::TensorPlacement placement = gert::kOnDeviceHbm);

  bool IsOnHost() const { return tensor.GetPlacement() == gert::kOnHost; }
  // The address that a kernel is passed: that of the element at index 0 of every axis.
  unsigned char* First() const;

  Layout layout;
  // What tiling sees: the dtype, both formats, both shapes and the address of the storage. Only a
  // tensor on the host has a size, and only its address can be dereferenced.
  gert::Tensor tensor;
};

// One input or output of the OpDef. An absent one has no tensors.
struct Parameter {
  std::vector<Operand> tensors;
  bool isList = false;
};

struct Launch {
  // A numeric attribute. An API may leave out those at the end.
  double Number(size_t attribute, double fallback = 0) const;
  // Whether it has outputs and all are empty, so that there is nothing to compute.
  bool IsEmpty() const;

  const char* type;  // It must outlive the launch's outputs, as a literal or OpTypeName does.
  Route route = Route::kAiCore;
  std::vector<Parameter> inputs, outputs;
  std::vector<AttrValue> attributes;
  // Where the kernel reports the shapes that it decides, if it does.
  Parameter outputShapes;
  bool deterministic = false;
  bool fromGeneratedApi = false;
  const Chip* chip = &CurrentChip();
  // Absent unless a loaded tiling ran to its end.
  std::optional<Tiling> tiling;
  // The device address of each of tiling's workspaces.
  std::vector<void*> workspaces;
};

// Calls `visit` with each operand of a Launch: inputs, then outputs, then the shape buffer.
template <typename AnyLaunch, typename Visitor>
void ForEachOperand(AnyLaunch& launch, Visitor visit) {
  for (auto* side : {&launch.inputs, &launch.outputs}) {
    for (auto& parameter : *side) {
      for (auto& operand : parameter.tensors) visit(operand);
    }
  }
  for (auto& operand : launch.outputShapes.tensors) visit(operand);
}

// The launch as op_host code sees it. It lasts until this thread asks for the next.
const Node& NodeOf(Launch& launch);

// Runs the operator's tiling, and keeps what it decided in `launch.tiling`.
Outcome Tile(Launch& launch);

// Lays tiling's workspaces end to end in device memory of Tiling::WorkspaceBytes.
void PlaceWorkspaces(Launch& launch, void* memory);

// False, with a message, when a device would refuse to start the kernel.
bool CanStart(const Launch& launch);

// Computes the outputs, or marks them as not modelled. A fault fails the stream and gives false.
bool Execute(const Launch& launch, aclrtStream stream);

// One JSON object, with no addresses.
std::string ToJson(const Launch& launch);

}  // namespace opcov::host
