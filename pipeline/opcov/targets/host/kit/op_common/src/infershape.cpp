// The shared shape rules, unknown lengths and ranks included.
#include <algorithm>

#include "op_host/infershape_reduce_util.h"
#include "op_host/infershape_util.h"

namespace Ops::Base {
namespace {

// An unknown length gives way to any known one but 1.
bool MergeLength(int64_t& length, int64_t other) {
  if (other == 1 || other == length) return true;
  if (length == 1 || length == ge::UNKNOWN_DIM) length = other;
  return length == other || other == ge::UNKNOWN_DIM;
}

}  // namespace

bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

bool IsUnknownShape(const gert::Shape& shape) {
  return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) != 0;
}

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  OP_CHECK_IF(rank < 0, OP_LOGE("SetUnknownShape", "the rank is negative"), return);
  shape.SetDimNum(rank);
  for (int64_t axis = 0; axis < rank; ++axis) shape.SetDim(axis, ge::UNKNOWN_DIM);
}

bool IsAxisOf(int64_t rank, int64_t axis) noexcept {
  return rank == 0 ? axis == 0 : axis >= -rank && axis < rank;
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 1);
}

bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result) {
  if (IsUnknownRank(*first) || IsUnknownRank(*second)) {
    SetUnknownRank(*result);
    return true;
  }
  if (first->GetDimNum() < second->GetDimNum()) std::swap(first, second);
  const gert::Shape shorter = *second;
  *result = *first;  // As in opbase, a failure leaves what was merged so far.
  const size_t skipped = result->GetDimNum() - shorter.GetDimNum();
  for (size_t axis = 0; axis < shorter.GetDimNum(); ++axis) {
    OP_CHECK_IF(!MergeLength((*result)[skipped + axis], shorter[axis]),
                OP_LOGE("BroadcastShape", "%s do not broadcast",
                        ToString(std::vector<const gert::Shape*>{result, &shorter}).c_str()),
                return false);
  }
  return true;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  OP_CHECK_IF(shapes.empty(), OP_LOGE("BroadcastShape", "there are no shapes"), return false);
  *result = *shapes[0];
  return std::all_of(shapes.begin() + 1, shapes.end(), [&](const gert::Shape* shape) {
    return BroadcastShape(result, shape, result);
  });
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes;
  for (size_t index = 0; index < inputs; ++index) {
    shapes.push_back(context->GetInputShape(index));
    OP_CHECK_NULL_WITH_CONTEXT(context, shapes.back());
  }
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetOutputShape(0));
  return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus ReduceShape(const gert::Shape& input, const std::vector<int64_t>& axes, bool keep,
                            gert::Shape& output) {
  const int64_t rank = input.GetDimNum();
  // opbase does not look at the axes of a scalar that is dropped.
  if (IsUnknownRank(input) || (rank == 0 && !keep)) {
    output = input;
    return ge::GRAPH_SUCCESS;
  }
  std::set<int64_t> reduced;
  for (int64_t axis : axes) {
    OP_CHECK_IF(!IsAxisOf(std::max<int64_t>(rank, 1), axis),
                OP_LOGE("reduce", "%s has no axis %" PRId64, ToString(input).c_str(), axis),
                return ge::GRAPH_FAILED);
    reduced.insert(axis < 0 ? axis + rank : axis);
  }
  gert::Shape result;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (reduced.count(axis) == 0) {
      result.AppendDim(input[axis]);
    } else if (keep) {
      result.AppendDim(1);
    }
  }
  output = result;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const gert::Shape* input = context->GetInputShape(0);
  const gert::Tensor* axes = context->GetInputTensor(1);
  const bool* keep = context->GetAttrs()->GetBool(0);
  gert::Shape* output = context->GetOutputShape(0);
  OP_CHECK_IF(input == nullptr || axes == nullptr || keep == nullptr || output == nullptr,
              OP_LOGE(context, "a reduction needs an input, axes, keep_dims and an output"),
              return ge::GRAPH_FAILED);
  const int32_t count = axes->GetShapeSize();
  if (count == 0) return ReduceShape(*input, {}, true, *output);
  const ge::DataType type = axes->GetDataType();
  OP_CHECK_IF(count < 0 || (type != ge::DT_INT32 && type != ge::DT_INT64),
              OP_LOGE(context, "the axes must be a list of int32 or int64"),
              return ge::GRAPH_FAILED);
  if (type == ge::DT_INT32) return ReduceDims<int32_t>(input, axes, count, *keep, output);
  return ReduceDims<int64_t>(input, axes, count, *keep, output);
}

}  // namespace Ops::Base
