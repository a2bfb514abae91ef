// Tensors, scalars and arrays as an operator's API layer sees them.
#pragma once

#include <cstring>
#include <vector>

#include "aclnn/acl_meta.h"
#include "exe_graph/runtime/shape.h"
#include "graph/types.h"
#include "opdev/op_errno.h"

namespace op {

using DataType = ge::DataType;
using Format = ge::Format;
using Shape = gert::Shape;

constexpr size_t MAX_DIM_NUM = Shape::kMaxDimNum;
template <typename T, size_t = 8>
using FVector = std::vector<T>;
using Strides = FVector<int64_t>;
using ShapeVector = FVector<int64_t>;

struct fp16_t {
  operator float() const;
  uint16_t val;
};

struct bfloat16 {
  operator float() const {
    const uint32_t bits = uint32_t{value} << 16;
    float result;
    std::memcpy(&result, &bits, sizeof result);
    return result;
  }
  uint16_t value;
};

}  // namespace op

namespace opcov::host {

// Where the elements of a tensor lie in its storage.
struct Layout {
  op::DataType type = op::DataType::DT_UNDEFINED;
  op::Shape shape;
  op::Strides strides;
  int64_t offset = 0;
};

template <typename T>
struct Array {
  uint64_t Size() const { return values.size(); }
  T operator[](uint64_t index) const { return values[index]; }

  std::vector<T> values;
};

}  // namespace opcov::host

struct aclTensor {
  const op::Shape& GetViewShape() const;
  const op::Shape& GetStorageShape() const;
  const op::Shape& GetOriginalShape() const;
  const op::Strides& GetViewStrides() const;
  int64_t GetViewOffset() const;
  op::DataType GetDataType() const;
  op::Format GetStorageFormat() const;
  op::Format GetViewFormat() const;
  op::Format GetOriginalFormat() const;
  bool IsEmpty() const;
  int64_t Size() const;
  ge::AscendString ToString() const;

  enum class Memory { kCaller, kWorkspace, kConstant };

  opcov::host::Layout layout;
  op::Shape storageShape;
  op::Format format = op::Format::FORMAT_ND;
  Memory memory = Memory::kCaller;
  void* data = nullptr;
  std::vector<unsigned char> constant;
  const aclTensor* viewOf = nullptr;
};

struct aclScalar {
  op::DataType GetDataType() const;
  bool ToBool() const;
  int32_t ToInt32() const;
  int64_t ToInt64() const;
  float ToFloat() const;
  double ToDouble() const;
  op::fp16_t ToFp16() const;
  op::bfloat16 ToBf16() const;

  op::DataType type;
  alignas(8) unsigned char bytes[16];
};

struct aclIntArray : opcov::host::Array<int64_t> {};
struct aclFloatArray : opcov::host::Array<float> {};
struct aclBoolArray : opcov::host::Array<bool> {};
struct aclTensorList : opcov::host::Array<const aclTensor*> {};
struct aclScalarList : opcov::host::Array<const aclScalar*> {};
