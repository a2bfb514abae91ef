// The built-in operators that only look at a tensor in another way.
#include <set>

#include "acl/src/device.h"
#include "kernels/src/builtins/builtins.h"
#include "opdev/shape_utils.h"
#include "opdev/tensor_view_utils.h"

namespace l0op {

using namespace opcov::host;

namespace {

aclTensor* ViewAs(const char* type, const aclTensor* tensor, const MaybeShape& shape,
                  aclOpExecutor* executor) {
  if (shape && op::IsContiguous(tensor))
    return executor->CreateView(tensor, *shape, tensor->GetViewOffset());
  Fail(ACLNN_ERR_PARAM_INVALID, "%s needs a contiguous tensor that fits its arguments, not %s",
       type, tensor->ToString().GetString());
  return nullptr;
}

// One length may be -1, for whatever is left.
MaybeShape Reshaped(int64_t count, op::Shape shape) {
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape[axis] != -1) continue;
    shape[axis] = 1;
    if (shape.GetShapeSize() <= 0) return {};
    shape[axis] = count / shape.GetShapeSize();
  }
  return shape.GetShapeSize() == count && count != 0 ? MaybeShape(shape) : std::nullopt;
}

std::optional<std::set<size_t>> AxesOf(const aclIntArray* dims, size_t rank) {
  std::set<size_t> axes;
  for (int64_t dim : NumbersOf(dims)) {
    const auto axis = AxisOf(dim, rank);
    if (!axis) return {};
    axes.insert(*axis);
  }
  return axes;
}

MaybeShape Squeezed(const op::Shape& shape, const aclIntArray* dims) {
  const auto axes = AxesOf(dims, shape.GetDimNum());
  if (!axes) return {};
  op::Shape result;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape[axis] != 1 || (!axes->empty() && axes->count(axis) == 0))
      result.AppendDim(shape[axis]);
  }
  return result;
}

MaybeShape Unsqueezed(const op::Shape& shape, const aclIntArray* dims) {
  const size_t rank = shape.GetDimNum() + dims->Size();
  const auto axes = AxesOf(dims, rank);
  if (!axes || axes->size() != dims->Size() || rank > op::MAX_DIM_NUM) return {};
  op::Shape result;
  for (size_t axis = 0, old = 0; axis < rank; ++axis)
    result.AppendDim(axes->count(axis) != 0 ? 1 : shape[old++]);
  return result;
}

// 0 for a format that allows any.
size_t RankOf(op::Format format) {
  switch (format) {
    case ge::FORMAT_NCL:
      return 3;
    case ge::FORMAT_NCHW:
    case ge::FORMAT_NHWC:
    case ge::FORMAT_HWCN:
    case ge::FORMAT_FRACTAL_Z:
    case ge::FORMAT_FRACTAL_Z_3D:
      return 4;
    case ge::FORMAT_NCDHW:
    case ge::FORMAT_NDHWC:
    case ge::FORMAT_DHWCN:
    case ge::FORMAT_NC1HWC0:
      return 5;
    case ge::FORMAT_NDC1HWC0:
      return 6;
    default:
      return 0;
  }
}

}  // namespace

// Without an executor, it changes the tensor itself.
OPCOV_BUILT_IN const aclTensor* ReFormat(const aclTensor* tensor, const op::Format& format,
                                         aclOpExecutor* executor) {
  const op::Shape& shape = tensor->GetViewShape();
  if (RankOf(format) != 0 && RankOf(format) != shape.GetDimNum()) {
    Fail(ACLNN_ERR_PARAM_INVALID, "the shape %s cannot have the format %s",
         op::ToString(shape).GetString(), op::ToString(format).GetString());
    return nullptr;
  }
  aclTensor* result = executor == nullptr
                          ? const_cast<aclTensor*>(tensor)
                          : executor->CreateView(tensor, shape, tensor->GetViewOffset());
  if (result == nullptr) return nullptr;
  result->SetViewFormat(format);
  result->SetOriginalFormat(format);
  result->SetStorageFormat(format);
  return result;
}

OPCOV_BUILT_IN const aclTensor* Reshape(const aclTensor* tensor, const op::Shape& shape,
                                        aclOpExecutor* executor) {
  const aclTensor* view = ViewAs(__func__, tensor, Reshaped(tensor->Numel(), shape), executor);
  if (view == nullptr || shape.GetDimNum() == tensor->GetViewShape().GetDimNum()) return view;
  return ReFormat(view, ge::FORMAT_ND, nullptr);
}

OPCOV_BUILT_IN const aclTensor* Reshape(const aclTensor* tensor, const aclIntArray* dims,
                                        aclOpExecutor* executor) {
  op::Shape shape;
  op::ToShape(dims->GetData(), dims->Size(), shape);
  return Reshape(tensor, shape, executor);
}

OPCOV_BUILT_IN const aclTensor* SqueezeNd(const aclTensor* tensor, const aclIntArray* dims,
                                          aclOpExecutor* executor) {
  return ViewAs(__func__, tensor, Squeezed(tensor->GetViewShape(), dims), executor);
}

OPCOV_BUILT_IN const aclTensor* SqueezeNd(const aclTensor* tensor, int64_t dim,
                                          aclOpExecutor* executor) {
  const aclIntArray dims(&dim, 1);
  return SqueezeNd(tensor, &dims, executor);
}

OPCOV_BUILT_IN const aclTensor* UnsqueezeNd(const aclTensor* tensor, const aclIntArray* dims,
                                            aclOpExecutor* executor) {
  return ViewAs(__func__, tensor, Unsqueezed(tensor->GetViewShape(), dims), executor);
}

OPCOV_BUILT_IN const aclTensor* UnsqueezeNd(const aclTensor* tensor, int64_t dim,
                                            aclOpExecutor* executor) {
  const aclIntArray dims(&dim, 1);
  return UnsqueezeNd(tensor, &dims, executor);
}

}  // namespace l0op
