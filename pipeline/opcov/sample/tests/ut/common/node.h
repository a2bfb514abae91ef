// For tests of tiling and shape inference: one node of a graph, described by plain values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "any_value.h"
#include "exe_graph/runtime/storage_shape.h"
#include "graph/types.h"

namespace sample {

struct Node {
  struct TensorDescription {
    gert::StorageShape shape;
    ge::DataType type;
    ge::Format format;
    bool isConstant = false;
    void* values = nullptr;
  };

  struct OpAttr {
    OpAttr(const std::string& /*name*/, const Ops::Math::AnyValue& given) : any(given) {}
    Ops::Math::AnyValue any;
  };

  using Tensors = std::vector<TensorDescription>;
  // How many tensors each of the OpDef's inputs or outputs has. Empty if each has one.
  using Counts = std::vector<uint32_t>;

  std::string opName_;
  Tensors inputs, outputs;
  std::vector<OpAttr> attributes;
  Counts inputCounts, outputCounts;
};

}  // namespace sample
