#include "kernels/src/builtins/builtins.h"

#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "opbase/src/experiments.h"
#include "opbase/src/plan.h"

namespace opcov::host {

Numbers NumbersOf(const aclIntArray* array) {
  return {array->GetData(), array->GetData() + array->Size()};
}

std::optional<Numbers> NumbersOf(const gert::Tensor& tensor) {
  if (tensor.GetPlacement() != gert::kOnHost || !op::IsIntegralType(tensor.GetDataType()))
    return {};
  Numbers numbers(tensor.GetShapeSize());
  Convert(tensor.GetDataType(), tensor.GetAddr(), ge::DT_INT64, numbers.data(), numbers.size());
  return numbers;
}

std::optional<size_t> AxisOf(int64_t dim, size_t rank) {
  const int64_t limit = rank;
  if (dim < -limit || dim >= limit) return {};
  return dim < 0 ? dim + limit : dim;
}

MaybeShape Reduced(const op::Shape& shape, const Numbers& dims, bool keepDims) {
  const size_t rank = std::max<size_t>(shape.GetDimNum(), 1);
  std::vector<bool> reduced(rank, dims.empty());
  for (int64_t dim : dims) {
    const auto axis = AxisOf(dim, rank);
    if (!axis) return {};
    reduced[*axis] = true;
  }
  op::Shape result;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (!reduced[axis] || keepDims) result.AppendDim(reduced[axis] ? 1 : shape[axis]);
  }
  return result;
}

MaybeShape Padded(const op::Shape& shape, const Numbers& pads, bool inPairs, int sign) {
  const size_t rank = shape.GetDimNum();
  if (pads.size() != 2 * rank) return {};
  op::Shape result = shape;
  for (size_t axis = 0; axis < rank; ++axis) {
    const __int128 added = inPairs ? __int128{pads[2 * axis]} + pads[2 * axis + 1]
                                   : __int128{pads[axis]} + pads[rank + axis];
    const __int128 length = shape[axis] + sign * added;
    if (length < 0 || length > INT64_MAX) return {};
    result[axis] = length;
  }
  return result;
}

aclTensor* QueueBuiltIn(const char* type, std::initializer_list<op::OpArg> inputs,
                        aclTensor* output, aclOpExecutor* executor,
                        std::initializer_list<op::OpArg> attributes) {
  if (output == nullptr || FailsOnRequest(type)) return nullptr;
  op::OpArgContext arguments;
  arguments.lists[op::OP_INPUT_ARG].assign(inputs);
  arguments.lists[op::OP_OUTPUT_ARG].emplace_back(output);
  arguments.lists[op::OP_ATTR_ARG].assign(attributes);
  QueueStep(*executor->state, MakeStep(*executor->state, type, Route::kAiCore, arguments));
  return output;
}

aclTensor* AllocResult(const char* type, const MaybeShape& shape, const aclTensor* like,
                       aclOpExecutor* executor, std::optional<op::DataType> dtype) {
  if (shape)
    return executor->AllocTensor(*shape, dtype.value_or(like->GetDataType()),
                                 like->GetStorageFormat());
  Fail(ACLNN_ERR_PARAM_INVALID, "the arguments of %s do not fit %s", type,
       like->ToString().GetString());
  return nullptr;
}

}  // namespace opcov::host
