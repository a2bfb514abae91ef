// How a view lies in its storage.
#include "opbase/src/plan.h"
#include "opdev/tensor_view_utils.h"

namespace op {

bool IsContiguous(const aclTensor* tensor) {
  if (tensor == nullptr || IsPrivateFormat(tensor->GetStorageFormat())) return true;
  return tensor->IsEmpty() ||
         opcov::host::IsDense(tensor->GetViewShape(), tensor->GetViewStrides());
}

bool CanPickViewAsContiguous(const aclTensor* tensor) {
  const opcov::host::Layout layout = opcov::host::LayoutOf(tensor);
  std::multimap<int64_t, int64_t> lengthsByStride;
  for (size_t axis = 0; axis < layout.shape.GetDimNum(); ++axis) {
    if (layout.shape[axis] != 1) lengthsByStride.emplace(layout.strides[axis], layout.shape[axis]);
  }
  uint64_t expected = 1;
  for (const auto& [stride, length] : lengthsByStride) {
    if (stride != static_cast<int64_t>(expected)) return false;
    expected *= length;
  }
  return true;
}

bool CanPickViewAsContiguous(std::initializer_list<const aclTensor*> tensors) {
  if (tensors.size() == 0) return true;
  const aclTensor* first = *tensors.begin();
  return std::all_of(tensors.begin(), tensors.end(),
                     [=](const aclTensor* tensor) {
                       return tensor->GetViewShape() == first->GetViewShape() &&
                              tensor->GetViewStrides() == first->GetViewStrides();
                     }) &&
         CanPickViewAsContiguous(first);
}

bool Validate(const aclTensor* tensor) {
  if (tensor->GetViewShape().GetDimNum() != tensor->GetViewStrides().size()) return false;
  int64_t lowest, highest;
  if (tensor->IsEmpty()) return true;
  return Reach(opcov::host::LayoutOf(tensor), lowest, highest) && lowest >= 0 &&
         highest < tensor->Size();
}

}  // namespace op
