// Where the elements of a view lie.
#include "kernels/src/kernel.h"

namespace opcov::host {

bool Reach(const Layout& layout, int64_t& lowest, int64_t& highest) {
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

bool IsDense(const op::Shape& shape, const op::Strides& strides) {
  uint64_t expected = 1;
  for (size_t axis = std::min(shape.GetDimNum(), strides.size()); axis-- > 0;
       expected *= shape[axis]) {
    if (shape[axis] != 1 && strides[axis] != static_cast<int64_t>(expected)) return false;
  }
  return true;
}

}  // namespace opcov::host
