// The graph engine's shapes and tensors. Ascend C's tiling functions and unit tests take them.
#pragma once

#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims);

  size_t GetDimNum() const;
  int64_t GetDim(size_t axis) const;
  graphStatus SetDim(size_t axis, int64_t length);
  std::vector<int64_t> GetDims() const;
  // 0 for no dimensions or an overflow, and -1 when a length is unknown.
  int64_t GetShapeSize() const;

 private:
  std::vector<int64_t> dims_;
};

class TensorDesc {
 public:
  using ShapeRange = std::vector<std::pair<int64_t, int64_t>>;

  TensorDesc() = default;
  explicit TensorDesc(const Shape& shape, Format format = FORMAT_ND, DataType type = DT_FLOAT)
      : shape_(shape), format_(format), type_(type) {}

  Shape GetShape() const { return shape_; }
  Shape GetOriginShape() const { return originShape_; }
  Format GetFormat() const { return format_; }
  Format GetOriginFormat() const { return originFormat_; }
  DataType GetDataType() const { return type_; }
  graphStatus GetShapeRange(ShapeRange& range) const;

  void SetShape(const Shape& shape) { shape_ = shape; }
  void SetOriginShape(const Shape& shape) { originShape_ = shape; }
  void SetFormat(Format format) { format_ = format; }
  void SetOriginFormat(Format format) { originFormat_ = format; }
  void SetDataType(DataType type) { type_ = type; }
  graphStatus SetShapeRange(const ShapeRange& range);

 private:
  Shape shape_, originShape_;
  Format format_ = FORMAT_ND;
  Format originFormat_ = FORMAT_ND;
  DataType type_ = DT_FLOAT;
  ShapeRange range_;
};

class Tensor {
 public:
  Tensor() = default;
  explicit Tensor(const TensorDesc& desc) : desc_(desc) {}

  TensorDesc GetTensorDesc() const { return desc_; }
  DataType GetDataType() const { return desc_.GetDataType(); }
  Format GetFormat() const { return desc_.GetFormat(); }
  Format GetOriginFormat() const { return desc_.GetOriginFormat(); }
  size_t GetShapeDimNum() const { return desc_.GetShape().GetDimNum(); }
  int64_t GetShapeDim(size_t axis) const { return desc_.GetShape().GetDim(axis); }
  size_t GetOriginShapeDimNum() const { return desc_.GetOriginShape().GetDimNum(); }
  int64_t GetOriginShapeDim(size_t axis) const { return desc_.GetOriginShape().GetDim(axis); }

  uint8_t* GetData() const { return data_ ? data_->data() : nullptr; }
  size_t GetSize() const { return data_ ? data_->size() : 0; }
  graphStatus SetData(const uint8_t* data, size_t size);

 private:
  TensorDesc desc_;
  std::shared_ptr<std::vector<uint8_t>> data_;
};

}  // namespace ge
