// INFER_SHAPE for the types whose shape inference only a toolkit has.
#include "kernels/src/builtins/builtins.h"
#include "kernels/src/kernel.h"
#include "opdev/shape_utils.h"

namespace opcov::host {
namespace {

// Each throws when the launch has other arguments than the rule was written for.
const gert::Tensor& Input(const Node& node, size_t index) { return *node.inputs.at(index).at(0); }
const op::Shape& FirstShape(const Node& node) { return Input(node, 0).GetOriginShape(); }
bool Flag(const Node& node, size_t index) { return std::get<bool>(node.attributes.at(index)); }

MaybeShape Unchanged(const Node& node) { return FirstShape(node); }

MaybeShape BroadcastOfInputs(const Node& node) {
  op::Shape shape;
  for (size_t index = 0; index < node.inputs.size(); ++index) {
    if (!op::BroadcastInferShape(shape, Input(node, index).GetOriginShape(), shape)) return {};
  }
  return shape;
}

MaybeShape ReducedByInput(const Node& node) {
  return Reduced(FirstShape(node), NumbersOf(Input(node, 1)).value(), Flag(node, 0));
}

template <size_t kKeepDims>
MaybeShape ReducedByAttribute(const Node& node) {
  return Reduced(FirstShape(node), std::get<Numbers>(node.attributes.at(0)), Flag(node, kKeepDims));
}

MaybeShape Unpadded(const Node& node) {
  return Padded(FirstShape(node), NumbersOf(Input(node, 1)).value(), Flag(node, 1), -1);
}

MaybeShape PairsOfRows(const Node& node) {
  const op::Shape& shape = FirstShape(node);
  if (shape.GetDimNum() != 2 || shape[0] > INT32_MAX) return {};
  return op::Shape{shape[0] * (shape[0] - 1) / 2};
}

// The last two axes are matrices, which the first two attributes transpose. The others broadcast.
MaybeShape MatrixProduct(const Node& node) {
  op::Shape batches[2], shape;
  int64_t outer[2], inner[2];
  for (size_t side = 0; side < 2; ++side) {
    batches[side] = Input(node, side).GetOriginShape();
    const size_t rank = batches[side].GetDimNum();
    if (rank < 2) return {};
    const bool innerIsLast = Flag(node, side) == (side == 1);
    inner[side] = batches[side][rank - (innerIsLast ? 1 : 2)];
    outer[side] = batches[side][rank - (innerIsLast ? 2 : 1)];
    batches[side].SetDimNum(rank - 2);
  }
  if (inner[0] != inner[1] || !op::BroadcastInferShape(batches[0], batches[1], shape)) return {};
  return shape.AppendDim(outer[0]).AppendDim(outer[1]);
}

using ShapeRule = MaybeShape (*)(const Node&);

ShapeRule FindShapeRule(const std::string& type) {
  static const std::map<std::string, ShapeRule> kRules{
      {"BatchMatMulV2", MatrixProduct},
      {"MatMulV2", MatrixProduct},
      {"PadV3Grad", Unpadded},
      {"Pdist", PairsOfRows},
      {"ReduceLogSum", ReducedByInput},
      {"ReduceMeanWithCount", ReducedByAttribute<1>},
      {"ReduceNansum", ReducedByInput},
      {"ReduceStdV2Update", ReducedByAttribute<3>},
      {"ReduceStdWithMean", ReducedByAttribute<2>},
      {"TransData", Unchanged},
  };
  if (const auto rule = kRules.find(type); rule != kRules.end()) return rule->second;
  const Model* model = FindModel(type.c_str());
  return model != nullptr && model->shapes == Shapes::kBroadcast ? BroadcastOfInputs : nullptr;
}

}  // namespace

Outcome InferBuiltInShapes(const Node& node) {
  const ShapeRule rule = FindShapeRule(node.type);
  if (rule == nullptr) return Outcome::kNotRegistered;
  try {
    const MaybeShape shape = rule(node);
    if (!shape) return Outcome::kFailed;
    node.outputs.at(0).at(0)->MutableOriginShape() = *shape;
    return Outcome::kDone;
  } catch (const std::exception&) {
    return Outcome::kNotRegistered;
  }
}

}  // namespace opcov::host
