// How the executor runs an operator's own shape inference and tiling.
#pragma once

#include "exe_graph/runtime/tensor.h"
#include "opcov/attr_value.h"

namespace ops {
class OpDef;
}

namespace opcov::host {

// One launch, as the operator's op_host code sees it.
struct Node {
  std::string type;
  // One entry for each declared input or output: empty if absent, several tensors for a list.
  std::vector<std::vector<gert::Tensor*>> inputs, outputs;
  std::vector<AttrValue> attributes;
  bool deterministic = false;
  bool fromGeneratedApi = false;
};

enum class Outcome { kDone, kFailed, kNotRegistered };

// What a tiling function decided.
struct Tiling {
  // Stops growing at the largest value, where the sum would wrap around.
  uint64_t WorkspaceBytes() const;

  uint64_t key = 0;
  uint32_t blockDim = 0;
  std::vector<unsigned char> data;
  std::vector<uint64_t> workspaceSizes;
  uint32_t scheduleMode = 0;
  uint32_t localMemorySize = 0;
  bool needAtomic = false;
  // Part of it was made up by a stand-in for a library's tiler, so no kernel may be given it.
  bool fromStandIn = false;
  // The size of the struct that it took with GetTilingData, if it took one.
  size_t structBytes = 0;
};

// A stand-in calls this, to mark the tiling that this thread is running.
void NoteStandIn();

// Sets the origin and storage shapes of the outputs.
Outcome InferShapes(const Node& node);

// As under a handwritten API. The launcher holds a generated one to what its kernel declares.
constexpr size_t kTilingDataCapacity = 800 << 10;

// Runs the operator's parse function, the first time, and then its tiling. A tiling that calls
// something which host lacks is reported as not modelled, and gives kNotRegistered.
Outcome Tile(const Node& node, Tiling& tiling, size_t capacity = kTilingDataCapacity);

// Null unless a loaded library declares the type.
const ops::OpDef* FindOpDef(const char* type);

}  // namespace opcov::host
