// The dimensions of a tensor.
//
// Throughout the operator-facing headers, what is inline, noexcept or pure decides which branches
// gcov counts in the operator's own files. Check docs/calibration.md after changing any of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<int64_t> dims) noexcept;
  Shape(const Shape& other) noexcept;
  Shape& operator=(const Shape& other) = default;

  bool operator==(const Shape& other) const {
    if (rank_ != other.rank_) return false;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (dims_[axis] != other.dims_[axis]) return false;
    }
    return true;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

  // The number of elements, or kInvalidDimValue when that overflows.
  __attribute__((pure)) int64_t GetShapeSize() const noexcept;
  bool IsScalar() const { return rank_ == 0; }
  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }

  int64_t GetDim(size_t axis) const {
    if (axis >= kMaxDimNum) return kInvalidDimValue;
    return dims_[axis];
  }
  void SetDim(size_t axis, int64_t length) {
    if (axis < kMaxDimNum) dims_[axis] = length;
  }
  Shape& AppendDim(int64_t length) {
    if (rank_ < kMaxDimNum) dims_[rank_++] = length;
    return *this;
  }
  const int64_t& operator[](size_t axis) const { return dims_[axis]; }
  int64_t& operator[](size_t axis) { return dims_[axis]; }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
};

struct StorageShape {
  const Shape& GetStorageShape() const { return shape; }
  const Shape& GetOriginShape() const { return shape; }

  Shape shape;
};

}  // namespace gert
