// The dimensions of a tensor.
//
// Throughout the operator-facing headers, what is inline, noexcept or pure decides which branches
// gcov counts in the operator's own files. Check docs/calibration.md after changing any of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <vector>

#include "utils/extern_math_util.h"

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
  void SetScalar() { rank_ = 0; }
  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }

  int64_t GetDim(size_t axis) const {
    if (axis >= kMaxDimNum) return kInvalidDimValue;
    return dims_[axis];
  }
  // As in metadef, the rank grows to `axis` and not past it.
  void SetDim(size_t axis, int64_t length) {
    if (axis >= kMaxDimNum) return;
    dims_[axis] = length;
    rank_ = rank_ < axis ? axis : rank_;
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
  // As in metadef. A write to one of the five axes past the last lands here and does no harm.
  uint8_t reserved_[40] = {};
};

// The shape that the user means, and the one that the format gives it in memory.
class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

  bool operator==(const StorageShape& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
  uint8_t reserved_[40] = {};
};

class Stride {
 public:
  static constexpr size_t kMaxDimNum = Shape::kMaxDimNum;

  Stride() = default;
  Stride(std::initializer_list<int64_t> steps) : steps_(steps) {}

  bool operator==(const Stride& other) const { return steps_ == other.steps_; }
  bool operator!=(const Stride& other) const { return steps_ != other.steps_; }
  size_t GetDimNum() const { return steps_.GetDimNum(); }
  void SetDimNum(size_t rank) { steps_.SetDimNum(rank); }
  int64_t GetStride(size_t axis) const { return steps_.GetDim(axis); }
  void SetStride(size_t axis, int64_t step) { steps_.SetDim(axis, step); }
  Stride& AppendStride(int64_t step) {
    steps_.AppendDim(step);
    return *this;
  }
  const int64_t& operator[](size_t axis) const { return steps_[axis]; }
  int64_t& operator[](size_t axis) { return steps_[axis]; }

 private:
  Shape steps_;
};

}  // namespace gert
