// For tests of tiling and shape inference: one node of a graph, described by plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "graph/types.h"

namespace sample {

using Dims = std::vector<int64_t>;

struct Operand {
  Dims shape;
  ge::DataType type = ge::DT_FLOAT;
  void* constant = nullptr;
};

struct Node {
  const char* type;
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::vector<std::variant<bool, Dims>> attributes;
};

struct Tiling {
  uint64_t key;
  uint32_t cores;
};

// Loads the library that lies beside the program.
bool LoadOperators(const char* program);

// Both give nothing if the operator refuses the node.
std::optional<Tiling> Tile(const Node& node, const void* chip);
std::optional<Dims> InferFirstOutput(const Node& node);

}  // namespace sample
