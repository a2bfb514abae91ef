#include "op_api_ut_common/op_api_ut.h"

#include "acl/acl.h"
#include "opdev/op_executor.h"

static aclTensor* MakeTensor(const TensorDesc::Lengths& shape, aclDataType type, aclFormat format,
                             const TensorDesc::Lengths& strides, int64_t offset,
                             const TensorDesc::Lengths& storage) {
  return aclCreateTensor(shape.data(), shape.size(), type, strides.data(), offset, format,
                         storage.data(), storage.size(), nullptr);
}

TensorDesc::TensorDesc(const Lengths& shape, aclDataType type, aclFormat format,
                       const Lengths& strides, int64_t offset, const Lengths& storage)
    : Desc(MakeTensor(shape, type, format, strides, offset, storage.empty() ? shape : storage),
           aclDestroyTensor) {}

static aclScalar* MakeFloat(float value, aclDataType type) {
  aclFloat16 half = aclFloatToFloat16(value);
  return type == ACL_FLOAT16 ? aclCreateScalar(&half, type) : aclCreateScalar(&value, type);
}

ScalarDesc::ScalarDesc(float value, aclDataType type)
    : Desc(MakeFloat(value, type), aclDestroyScalar) {}

void Discard(aclOpExecutor* plan) { delete plan; }
