// What the functions that infer output shapes, shape ranges and element types are given.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

// Inference works on origin shapes.
struct InferShapeContext : KernelContext {
  OPCOV_PURE const Shape* GetInputShape(size_t index) const noexcept;
  const Shape* GetDynamicInputShape(size_t ir, size_t nth) const {
    return GetInputShape(InputIndex(ir, nth));
  }
  const Shape* GetOptionalInputShape(size_t ir) const { return GetDynamicInputShape(ir, 0); }
  const Shape* GetRequiredInputShape(size_t ir) const { return GetDynamicInputShape(ir, 0); }
  OPCOV_PURE Shape* GetOutputShape(size_t index) noexcept;

  Shape* outputs_;
};

struct InferDataTypeContext : KernelContext {
  // DT_UNDEFINED where there is no such tensor.
  OPCOV_PURE ge::DataType GetInputDataType(size_t index) const noexcept;
  OPCOV_PURE ge::DataType GetOutputDataType(size_t index) const noexcept;
  ge::DataType GetDynamicInputDataType(size_t ir, size_t nth) const {
    return GetInputDataType(InputIndex(ir, nth));
  }
  ge::DataType GetOptionalInputDataType(size_t ir) const { return GetDynamicInputDataType(ir, 0); }
  ge::DataType GetRequiredInputDataType(size_t ir) const { return GetDynamicInputDataType(ir, 0); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) noexcept;

  ge::DataType* outputs_;
};

template <typename T>
class Range {
 public:
  Range() = default;
  Range(T* min, T* max) : min_(min), max_(max) {}
  explicit Range(T* both) : Range(both, both) {}

  bool operator==(const Range& other) const {
    if (min_ == other.min_ && max_ == other.max_) return true;
    return *min_ == *other.min_ && *max_ == *other.max_;
  }
  const T* GetMin() const { return min_; }
  const T* GetMax() const { return max_; }
  T* GetMin() { return min_; }
  T* GetMax() { return max_; }
  void SetMin(T* min) { min_ = min; }
  void SetMax(T* max) { max_ = max; }

 private:
  T* min_ = nullptr;
  T* max_ = nullptr;
};

using TensorRange = Range<Tensor>;

struct InferShapeRangeContext : KernelContext {
  const Range<Shape>* GetInputShapeRange(size_t index) const { return shapes_.At(index); }
  const Range<Shape>* GetDynamicInputShapeRange(size_t ir, size_t nth) const {
    return shapes_.At(InputIndex(ir, nth));
  }
  const Range<Shape>* GetOptionalInputShapeRange(size_t ir) const {
    return shapes_.At(InputIndex(ir));
  }
  const Range<Shape>* GetRequiredInputShapeRange(size_t ir) const {
    return shapes_.At(InputIndex(ir));
  }
  const TensorRange* GetInputTensorRange(size_t index) const { return values_.At(index); }
  const TensorRange* GetDynamicInputTensorRange(size_t ir, size_t nth) const {
    return values_.At(InputIndex(ir, nth));
  }
  const TensorRange* GetOptionalInputTensorRange(size_t ir) const {
    return values_.At(InputIndex(ir));
  }
  const TensorRange* GetRequiredInputTensorRange(size_t ir) const {
    return values_.At(InputIndex(ir));
  }
  OPCOV_PURE Range<Shape>* GetOutputShapeRange(size_t index) noexcept;

  ComputeNodeInfo::Items<Range<Shape>> shapes_;
  ComputeNodeInfo::Items<TensorRange> values_;
  Range<Shape>* outputs_;
};

}  // namespace gert
