// Tensors, scalars and arrays as an operator's API layer sees them.
#pragma once

#include <atomic>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <unordered_set>

#include "aclnn/acl_meta.h"
#include "exe_graph/runtime/tensor.h"
#include "graph/types.h"
#include "opdev/fast_vector.h"
#include "opdev/fp16_t.h"
#include "opdev/op_def.h"
#include "securec.h"

namespace op {

using DataType = ge::DataType;
using Format = ge::Format;
using Shape = gert::Shape;
using StorageShape = gert::StorageShape;
using StorageFormat = gert::StorageFormat;
using Tensor = gert::Tensor;
using TensorPlacement = gert::TensorPlacement;

constexpr uint64_t MAX_DIM_NUM = Shape::kMaxDimNum;
using Strides = FVector<int64_t, MAX_DIM_NUM>;
using ShapeVector = FVector<int64_t, MAX_DIM_NUM>;

// Sources rely on this base to find the functions of this namespace without naming it.
struct Object {};

ge::AscendString ToString(DataType type);
// Bytes per element, or 1000 plus the bits of a type smaller than a byte.
__attribute__((const)) size_t TypeSize(DataType type) noexcept;
void ToContiguousStrides(const Shape& shape, Strides& strides);

}  // namespace op

// The memory behind a tensor and all its views.
struct aclStorage;

// Indexing is unchecked, as in the toolkit.
template <typename T>
class aclArray : public op::Object {
 public:
  aclArray(const T* values, uint64_t size);
  aclArray(const aclArray&) = delete;
  ~aclArray();

  T& operator[](uint64_t index);
  const T& operator[](uint64_t index) const;
  uint64_t Size() const;
  const T* GetData() const;
  ge::AscendString ToString() const;

 private:
  T* values_ = nullptr;
  uint64_t size_ = 0;
};

struct aclIntArray : aclArray<int64_t> {
  using aclArray::aclArray;
};
struct aclFloatArray : aclArray<float> {
  using aclArray::aclArray;
};
struct aclBoolArray : aclArray<bool> {
  using aclArray::aclArray;
};

template <typename Member>
class aclList : public aclArray<Member*> {
 public:
  aclList(const Member* const* members, uint64_t size)
      : aclArray<Member*>(const_cast<Member* const*>(members), size) {}

  using aclArray<Member*>::operator[];
  const Member* operator[](uint64_t index) const { return aclArray<Member*>::operator[](index); }
};

struct aclTensorList : aclList<aclTensor> {
  using aclList::aclList;
};
struct aclScalarList : aclList<aclScalar> {
  using aclList::aclList;
};

namespace opcov::host {

template <typename T>
constexpr op::DataType DataTypeOf() {
  if (std::is_same_v<T, bool>) return ge::DT_BOOL;
  if (std::is_same_v<T, op::fp16_t>) return ge::DT_FLOAT16;
  if (std::is_same_v<T, op::bfloat16>) return ge::DT_BF16;
  if (std::is_same_v<T, op::complex64>) return ge::DT_COMPLEX64;
  if (std::is_same_v<T, op::complex128>) return ge::DT_COMPLEX128;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? ge::DT_FLOAT : ge::DT_DOUBLE;
  if (sizeof(T) == 1) return std::is_signed_v<T> ? ge::DT_INT8 : ge::DT_UINT8;
  if (sizeof(T) == 2) return std::is_signed_v<T> ? ge::DT_INT16 : ge::DT_UINT16;
  if (sizeof(T) == 4) return std::is_signed_v<T> ? ge::DT_INT32 : ge::DT_UINT32;
  return std::is_signed_v<T> ? ge::DT_INT64 : ge::DT_UINT64;
}

template <typename T>
constexpr op::DataType kDataTypeOf = DataTypeOf<T>();

}  // namespace opcov::host

// The toolkit lets some setters change a const tensor.
struct aclTensor : op::Object {
  const op::Shape& GetViewShape() const;
  const op::Shape& GetStorageShape() const;
  const op::Shape& GetOriginalShape() const;
  const op::Strides& GetViewStrides() const;
  int64_t GetViewOffset() const;
  int64_t GetStorageOffset() const;
  // It is known once the size of the workspace has been asked for.
  uint64_t GetWorkspaceOffset() const;
  op::DataType GetDataType() const;
  op::Format GetViewFormat() const;
  op::Format GetStorageFormat() const;
  op::Format GetOriginalFormat() const;
  op::TensorPlacement GetPlacement() const;
  op::Tensor* GetTensor() const;
  const aclStorage* GetStorage() const;
  void* GetStorageAddr() const;
  void* GetData() const;
  bool IsFromWorkspace() const;
  bool IsEmpty() const;
  int64_t Size() const;  // Of the storage shape.
  int64_t Numel() const;
  ge::AscendString ToString() const;

  void SetViewShape(const op::Shape& shape);
  void SetStorageShape(const op::Shape& shape) const;
  void SetOriginalShape(const op::Shape& shape) const;
  void SetViewStrides(const op::Strides& strides);
  void SetViewOffset(int64_t offset) const;
  void SetStorageOffset(int64_t offset);
  void SetDataType(op::DataType type);
  void SetViewFormat(op::Format format);
  void SetStorageFormat(op::Format format);
  void SetOriginalFormat(op::Format format);
  void SetStorageAddr(void* address) const;
  void SetFromWorkspace(bool fromWorkspace) const;
  // A tensor on the device is left as it is.
  template <typename T>
  __attribute__((noinline)) void SetData(int64_t index, const T value, op::DataType type) {
    SetElement(index, &value, opcov::host::kDataTypeOf<T>, type);
  }

  // The rest is for the runtime. Tiling and shape inference see `described_`.
  void SetElement(int64_t index, const void* value, op::DataType from, op::DataType type);
  mutable op::Tensor described_;
  std::shared_ptr<aclStorage> storage_;
  op::Shape viewShape_;
  op::Strides viewStrides_;
  mutable int64_t viewOffset_ = 0;
  op::Format viewFormat_ = op::Format::FORMAT_ND;
};

struct aclScalar : op::Object {
  // Throws std::invalid_argument for a type that a scalar cannot have.
  aclScalar(const void* value, op::DataType type);

  op::DataType GetDataType() const;
  const void* GetData() const;
  uint64_t Size() const;
  ge::AscendString ToString() const;

  bool ToBool() const;
  int8_t ToInt8() const;
  int16_t ToInt16() const;
  int32_t ToInt32() const;
  int64_t ToInt64() const;
  uint8_t ToUint8() const;
  uint16_t ToUint16() const;
  uint32_t ToUint32() const;
  uint64_t ToUint64() const;
  float ToFloat() const;
  double ToDouble() const;
  op::fp16_t ToFp16() const;
  op::bfloat16 ToBf16() const;
  op::complex64 ToComplex64() const;
  op::complex128 ToComplex128() const;

  // Whether the value lies outside the range of T.
  template <typename T>
  bool CheckOverflows() const;

 private:
  op::DataType type_;
  alignas(8) unsigned char bytes_[16] = {};
};

ge::AscendString ToString(aclDataType type);

template <typename Argument>
auto ToString(const Argument* argument) -> decltype(argument->ToString()) {
  return argument != nullptr ? argument->ToString() : ge::AscendString("nullptr");
}
