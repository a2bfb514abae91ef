// The shape of a reduction's result.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "log/log.h"
#include "util/shape_util.h"

namespace Ops::Base {

// The axes are input 1, and attribute 0 says whether they stay, with length 1.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

ge::graphStatus ReduceShape(const gert::Shape& input, const std::vector<int64_t>& axes, bool keep,
                            gert::Shape& output);

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* input, const T* axes, int32_t count,
                                       gert::Shape* output) {
  return ReduceShape(*input, {axes, axes + count}, true, *output);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* input, const T* axes, int32_t count,
                                          gert::Shape* output) {
  return ReduceShape(*input, {axes, axes + count}, false, *output);
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* input, const gert::Tensor* axes, int32_t count,
                           bool keep, gert::Shape* output) {
  return ReduceShape(*input, {axes->GetData<T>(), axes->GetData<T>() + count}, keep, *output);
}

}  // namespace Ops::Base
