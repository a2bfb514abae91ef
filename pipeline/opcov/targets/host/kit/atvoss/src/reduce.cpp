#include <numeric>
#include <utility>

#include "atvoss/reduce/reduce_tiling.h"
#include "atvoss/src/stand_in.h"
#include "util/const_util.h"
#include "util/shape_util.h"

namespace Ops::Base {
namespace ReduceOpTmpl {
inline namespace stand_in_readers {

ge::graphStatus GetInputDtype(gert::TilingContext* context, int32_t index, ge::DataType& type) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputDesc(index));
  type = context->GetInputDesc(index)->GetDataType();
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus GetInputShape(gert::TilingContext* context, int32_t index,
                              std::vector<int64_t>& shape) {
  const gert::StorageShape* input = context->GetInputShape(index);
  OP_CHECK_NULL_WITH_CONTEXT(context, input);
  const gert::Shape& dims =
      context->InputIsView(index) ? input->GetShape() : input->GetStorageShape();
  shape.assign(&dims[0], &dims[0] + dims.GetDimNum());
  if (shape.empty()) shape = {1};
  OP_CHECK_IF(shape.size() >= MAX_DIM || *std::min_element(shape.begin(), shape.end()) < 0,
              OP_LOGE(context, "cannot reduce the shape %s", ToString(dims).c_str()),
              return ge::GRAPH_FAILED);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus GetInputStride(gert::TilingContext* context, int32_t index,
                               std::vector<int64_t>& strides) {
  const gert::Stride* view = context->GetInputStride(index);
  if (view != nullptr && view->GetDimNum() != 0) {
    strides.assign(&(*view)[0], &(*view)[0] + view->GetDimNum());
    return ge::GRAPH_SUCCESS;
  }
  if (auto status = GetInputShape(context, index, strides)) return status;
  int64_t step = 1;
  for (size_t axis = strides.size(); axis-- > 0;) step *= std::exchange(strides[axis], +step);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus ReadAxes(gert::TilingContext* context, int32_t index, std::vector<int64_t>& axes) {
  const gert::Tensor* tensor = context->GetInputTensor(index);
  OP_CHECK_NULL_WITH_CONTEXT(context, tensor);
  if (tensor->GetShapeSize() == 0) return ge::GRAPH_SUCCESS;
  gert::Shape values;
  OP_CHECK_IF(tensor->GetShapeSize() >= MAX_DIM || !GetConstIntToShape(context, index, values),
              OP_LOGE(context, "the axes must be at most 8 constant integers"),
              return ge::GRAPH_FAILED);
  axes.assign(&values[0], &values[0] + values.GetDimNum());
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus GetInputParam(gert::TilingContext* context, ReduceOpInputParam& input,
                              int32_t index, const ReduceTilingKey&) {
  if (auto status = GetInputDtype(context, index, input.inputDtype)) return status;
  if (auto status = GetInputShape(context, index, input.shape)) return status;
  return GetInputStride(context, index, input.dimStrides);
}

ge::graphStatus GetInputParam(gert::TilingContext* context, ReduceOpInputParam& input,
                              int32_t index, int32_t axesIndex, int32_t outputIndex,
                              const ReduceTilingKey&) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputDesc(axesIndex));
  if (auto status = GetInputParam(context, input, index)) return status;
  const gert::StorageShape* output = context->GetOutputShape(outputIndex);
  if (output == nullptr || output->GetStorageShape().GetShapeSize() != 1) {
    return ReadAxes(context, axesIndex, input.axes);
  }
  input.axes.resize(input.shape.size());
  std::iota(input.axes.begin(), input.axes.end(), 0);
  return ge::GRAPH_SUCCESS;
}

}  // namespace stand_in_readers
}  // namespace ReduceOpTmpl

inline namespace stand_in {

ge::graphStatus TileReduction(gert::TilingContext* context, ReduceOpInputParam& input,
                              ReduceTilingKey&, ReduceOpTilingData* record) {
  AnnounceStandIn();
  for (int64_t axis : input.axes) {
    OP_CHECK_IF(!IsAxisOf(input.shape.size(), axis),
                OP_LOGE(context, "the input has no axis %" PRId64, axis), return ge::GRAPH_FAILED);
  }
  if (record == nullptr) record = context->GetTilingData<ReduceOpTilingData>();
  OP_CHECK_NULL_WITH_CONTEXT(context, record);
  *record = {};
  record->coreNum = record->realCoreNum = record->groupR = 1;
  return LaunchOneBlock(context);
}

}  // namespace stand_in
}  // namespace Ops::Base
