// Walks strided and broadcast tensors together.
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

// Shapes are aligned at their last axis, and a missing or unit axis repeats.
int64_t BroadcastStride(const Layout& layout, size_t axis, size_t rank) {
  const size_t missing = rank - layout.shape.GetDimNum();
  if (axis < missing || layout.shape[axis - missing] == 1) return 0;
  return layout.strides[axis - missing];
}

}  // namespace

Runs::Runs(const std::vector<View>& inputs, const View& output) : dims_{1} {
  std::vector<const View*> views;
  for (const View& input : inputs) views.push_back(&input);
  views.push_back(&output);
  for (const View* view : views) {
    cursors_.push_back(
        {view->layout.type, ge::GetSizeByDataType(view->layout.type), view->first, {0}});
  }
  const op::Shape& shape = output.layout.shape;
  const size_t rank = shape.GetDimNum();
  for (size_t axis = 0; axis < rank; ++axis) {
    if (shape[axis] == 1) continue;
    // An axis joins the one before it when every tensor steps evenly across both.
    bool joins = true;
    for (size_t i = 0; i < views.size(); ++i) {
      joins = joins && cursors_[i].strides.back() ==
                           BroadcastStride(views[i]->layout, axis, rank) * shape[axis];
    }
    if (!joins) dims_.push_back(1);
    dims_.back() *= shape[axis];
    for (size_t i = 0; i < views.size(); ++i) {
      cursors_[i].strides.resize(dims_.size());
      cursors_[i].strides.back() = BroadcastStride(views[i]->layout, axis, rank);
    }
  }
  index_.resize(dims_.size());
}

void Runs::Advance(size_t axis, int64_t steps) {
  index_[axis] += steps;
  for (Cursor& cursor : cursors_)
    cursor.position += steps * cursor.strides[axis] * cursor.elementSize;
}

int64_t Runs::Next() {
  size_t axis = dims_.size() - 1;
  Advance(axis, length_);
  for (; index_[axis] == dims_[axis]; --axis) {
    if (axis == 0) return 0;
    Advance(axis, -dims_[axis]);
    Advance(axis - 1, 1);
  }
  return length_ = std::min(kLongest, dims_.back() - index_.back());
}

}  // namespace opcov::host
