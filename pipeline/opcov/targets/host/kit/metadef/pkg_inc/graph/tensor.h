// The graph engine's shape, which Ascend C's tiling functions take.
#pragma once

#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims);

  size_t GetDimNum() const;
  int64_t GetDim(size_t axis) const;
  std::vector<int64_t> GetDims() const;
  // 0 for no dimensions or an overflow, and -1 when a length is unknown.
  int64_t GetShapeSize() const;

 private:
  std::vector<int64_t> dims_;
};

}  // namespace ge
