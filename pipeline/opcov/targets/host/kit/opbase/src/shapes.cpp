// Shapes and broadcasting.
#include "opdev/shape_utils.h"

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

void ToShape(const ShapeVector& dims, Shape& shape) { ToShape(dims.data(), dims.size(), shape); }

ShapeVector ToShapeVector(const Shape& shape) {
  return ShapeVector(&shape[0], &shape[0] + shape.GetDimNum());
}

void ToContiguousStrides(const Shape& shape, Strides& strides) {
  strides.resize(shape.GetDimNum());
  uint64_t stride = 1;
  for (size_t axis = shape.GetDimNum(); axis-- > 0; stride *= shape[axis]) strides[axis] = stride;
}

ge::AscendString ToString(const Shape& shape) { return ToString(ToShapeVector(shape)); }

ge::AscendString ToString(const Strides& strides) {
  return aclIntArray(strides.data(), strides.size()).ToString();
}

}  // namespace op
