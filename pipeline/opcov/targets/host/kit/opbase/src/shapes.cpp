// Shapes, broadcasting and the reach of a view.
#include "kernels/src/kernel.h"
#include "opdev/shape_utils.h"

namespace gert {

Shape::Shape(std::initializer_list<int64_t> dims) noexcept {
  for (int64_t length : dims) AppendDim(length);
}

Shape::Shape(const Shape& other) noexcept { *this = other; }

int64_t Shape::GetShapeSize() const noexcept {
  int64_t size = 1;
  for (size_t axis = 0; axis < rank_; ++axis) {
    if (__builtin_mul_overflow(size, dims_[axis], &size)) return kInvalidDimValue;
  }
  return size;
}

}  // namespace gert

bool opcov::host::Reach(const Layout& layout, int64_t& lowest, int64_t& highest) {
  lowest = highest = layout.offset;
  for (size_t axis = 0; axis < layout.shape.GetDimNum(); ++axis) {
    int64_t span;
    if (layout.shape[axis] <= 0) return false;
    if (__builtin_mul_overflow(layout.shape[axis] - 1, layout.strides[axis], &span)) return false;
    int64_t& end = span < 0 ? lowest : highest;
    if (__builtin_add_overflow(end, span, &end)) return false;
  }
  return true;
}

namespace op {

bool BroadcastInferShape(const Shape& first, const Shape& second, Shape& result) {
  const bool firstIsLonger = first.GetDimNum() >= second.GetDimNum();
  const Shape& shorter = firstIsLonger ? second : first;
  Shape merged = firstIsLonger ? first : second;
  const size_t skipped = merged.GetDimNum() - shorter.GetDimNum();
  for (size_t axis = 0; axis < shorter.GetDimNum(); ++axis) {
    int64_t& length = merged[skipped + axis];
    if (length == 1) length = shorter[axis];
    if (shorter[axis] != 1 && shorter[axis] != length) return false;
  }
  result = merged;
  return true;
}

bool CheckBroadcastShape(const Shape& first, const Shape& second) {
  Shape unused;
  return BroadcastInferShape(first, second, unused);
}

void ToShape(const int64_t* dims, uint64_t rank, Shape& shape) {
  shape.SetDimNum(0);
  for (uint64_t axis = 0; axis < rank; ++axis) shape.AppendDim(dims[axis]);
}

ShapeVector ToShapeVector(const Shape& shape) {
  return ShapeVector(&shape[0], &shape[0] + shape.GetDimNum());
}

void ToContiguousStrides(const Shape& shape, Strides& strides) {
  strides.resize(shape.GetDimNum());
  uint64_t stride = 1;
  for (size_t axis = shape.GetDimNum(); axis-- > 0; stride *= shape[axis]) strides[axis] = stride;
}

ge::AscendString ToString(const Shape& shape) {
  std::string text = "[";
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    text += (axis == 0 ? "" : ", ") + std::to_string(shape[axis]);
  }
  return ge::AscendString((text + "]").c_str());
}

bool IsContiguous(const aclTensor* tensor) {
  const auto& layout = tensor->layout;
  uint64_t expected = 1;
  for (size_t axis = layout.shape.GetDimNum(); axis-- > 0; expected *= layout.shape[axis]) {
    if (layout.shape[axis] != 1 && layout.strides[axis] != static_cast<int64_t>(expected)) {
      return tensor->IsEmpty();
    }
  }
  return true;
}

bool Validate(const aclTensor* tensor) {
  int64_t lowest, highest;
  if (tensor->IsEmpty()) return true;
  return opcov::host::Reach(tensor->layout, lowest, highest) && lowest >= 0 &&
         highest < tensor->storageShape.GetShapeSize();
}

}  // namespace op
