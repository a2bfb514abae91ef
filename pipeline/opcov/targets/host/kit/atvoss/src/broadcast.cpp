#include "atvoss/broadcast/broadcast_tiling.h"
#include "atvoss/src/stand_in.h"

namespace Ops::Base {
inline namespace stand_in {
namespace {

bool CanBroadcast(const std::vector<gert::Shape>& inputs, const gert::Shape& output) {
  AnnounceStandIn();
  const auto fits = [&](const gert::Shape& input) {
    if (input.GetDimNum() > output.GetDimNum()) return false;
    const size_t skipped = output.GetDimNum() - input.GetDimNum();
    for (size_t axis = 0; axis < input.GetDimNum(); ++axis) {
      if (input[axis] <= 0 || (input[axis] != 1 && input[axis] != output[skipped + axis]))
        return false;
    }
    return true;
  };
  OP_CHECK_IF(
      !std::all_of(inputs.begin(), inputs.end(), fits),
      OP_LOGE("atvoss", "an input is empty, or does not broadcast to %s", ToString(output).c_str()),
      return false);
  return true;
}

}  // namespace

// Merges the neighbouring axes along which the same inputs are repeated.
ge::graphStatus DimensionCollapse(const std::vector<gert::Shape>& inputs, const gert::Shape& output,
                                  std::vector<std::vector<int64_t>>& dims,
                                  std::vector<std::vector<int64_t>>& strides) {
  if (!CanBroadcast(inputs, output)) return ge::GRAPH_FAILED;
  std::vector<gert::Shape> shapes = inputs;
  shapes.push_back(output);
  dims.assign(shapes.size(), {1});
  strides.assign(shapes.size(), {});
  std::vector<bool> previous;
  for (size_t fromEnd = output.GetDimNum(); fromEnd > 0; --fromEnd) {
    std::vector<bool> repeated;
    for (const gert::Shape& shape : shapes) {
      repeated.push_back(fromEnd > shape.GetDimNum() || shape[shape.GetDimNum() - fromEnd] == 1);
    }
    if (repeated.back()) continue;
    for (size_t index = 0; index < shapes.size(); ++index) {
      if (!previous.empty() && repeated != previous) dims[index].push_back(1);
      if (!repeated[index]) dims[index].back() *= output[output.GetDimNum() - fromEnd];
    }
    previous = repeated;
  }
  for (size_t index = 0; index < shapes.size(); ++index) {
    strides[index].resize(dims[index].size());
    int64_t step = 1;
    for (size_t axis = dims[index].size(); axis-- > 0; step *= dims[index][axis]) {
      strides[index][axis] = dims[index][axis] == dims.back()[axis] ? step : 0;
    }
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus BroadcastTiling(const BroadcastTilingParams& problem, BroadcastTilingData& split) {
  if (auto status = DimensionCollapse(problem.inShape, problem.outShape, split.dims, split.strides))
    return status;
  split.innerKey = 0;
  split.shapeLen = split.dims.back().size();
  split.ubSplitAxis = 0;
  split.ubFormer = split.ubTail = split.dims.back()[0];
  split.ubOuter = split.blockFormer = split.blockNum = split.blockTail =
      split.dimProductBeforeUbInner = 1;
  split.elemNum = problem.outShape.GetShapeSize();
  return ge::GRAPH_SUCCESS;
}

BroadcastTiler::BroadcastTiler(gert::TilingContext* context, uint32_t) noexcept
    : context_(context) {}

BroadcastTiler::~BroadcastTiler() = default;

ge::graphStatus BroadcastTiler::SetOpInputStorageShapes(const std::vector<gert::Shape>& shapes) {
  inputs_ = shapes;
  return shapes.empty() ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

ge::graphStatus BroadcastTiler::DoTiling(int64_t, int64_t, bool) {
  if (inputs_.empty()) {
    for (size_t index = 0; const auto* input = context_->GetInputShape(index); ++index) {
      inputs_.push_back(context_->InputIsView(index) ? input->GetShape()
                                                     : input->GetStorageShape());
    }
  }
  OP_CHECK_NULL_WITH_CONTEXT(context_, context_->GetOutputShape(0));
  const gert::Shape& output = context_->GetOutputShape(0)->GetStorageShape();
  if (!CanBroadcast(inputs_, EnsureNotScalar(output))) return ge::GRAPH_FAILED;
  const auto whole = [&](const gert::Shape& input) { return input == output; };
  mode_ = std::all_of(inputs_.begin(), inputs_.end(), whole) ? 1 : 2;
  return LaunchOneBlock(context_);
}

}  // namespace stand_in
}  // namespace Ops::Base
