// Both outputs have the input's shape, with each reduced axis dropped or kept as 1.
#include "min_max_axes.h"

namespace ops {

static ge::graphStatus InferMinMax(gert::InferShapeContext* context) {
  const gert::Shape& input = *context->GetInputShape(0);
  const auto rank = static_cast<int64_t>(input.GetDimNum());
  const bool keepDims = *context->GetAttrs()->GetBool(1);
  gert::Shape result;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (!IsReduced(*context->GetAttrs(), axis, rank)) {
      result.AppendDim(input[axis]);
    } else if (keepDims) {
      result.AppendDim(1);
    }
  }
  *context->GetOutputShape(0) = result;
  *context->GetOutputShape(1) = result;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(MinMax).InferShape(InferMinMax);

}  // namespace ops
