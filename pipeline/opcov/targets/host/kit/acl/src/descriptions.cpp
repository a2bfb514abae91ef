// Tensor descriptions and data buffers. They only remember what they are given.
#include <cstdint>
#include <vector>

#include "acl/acl_base.h"

struct aclTensorDesc {
  aclDataType type;
  std::vector<int64_t> dims;
  aclFormat format;
};

struct aclDataBuffer {
  void* data;
  size_t size;
};

aclTensorDesc* aclCreateTensorDesc(aclDataType type, int rank, const int64_t* dims,
                                   aclFormat format) {
  if (rank < 0 || (rank > 0 && dims == nullptr)) return nullptr;
  return new aclTensorDesc{type, {dims, dims + rank}, format};
}

void aclDestroyTensorDesc(const aclTensorDesc* description) { delete description; }

aclDataType aclGetTensorDescType(const aclTensorDesc* description) {
  return description != nullptr ? description->type : ACL_DT_UNDEFINED;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc* description) {
  return description != nullptr ? description->format : ACL_FORMAT_UNDEFINED;
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* description) {
  return description != nullptr ? description->dims.size() : 0;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* description, size_t index, int64_t* size) {
  if (size == nullptr || index >= aclGetTensorDescNumDims(description)) {
    return ACL_ERROR_INVALID_PARAM;
  }
  *size = description->dims[index];
  return ACL_SUCCESS;
}

int64_t aclGetTensorDescDim(const aclTensorDesc* description, size_t index) {
  int64_t size = -1;
  aclGetTensorDescDimV2(description, index, &size);
  return size;
}

size_t aclGetTensorDescElementCount(const aclTensorDesc* description) {
  if (description == nullptr) return 0;
  size_t count = 1;
  for (int64_t size : description->dims) {
    if (size < 0 || __builtin_mul_overflow(count, size, &count)) return 0;
  }
  return count;
}

size_t aclGetTensorDescSize(const aclTensorDesc* description) {
  return aclGetTensorDescElementCount(description) *
         aclDataTypeSize(aclGetTensorDescType(description));
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
  return new aclDataBuffer{data, size};
}

aclError aclDestroyDataBuffer(const aclDataBuffer* buffer) {
  if (buffer == nullptr) return ACL_ERROR_INVALID_PARAM;
  delete buffer;
  return ACL_SUCCESS;
}

aclError aclUpdateDataBuffer(aclDataBuffer* buffer, void* data, size_t size) {
  if (buffer == nullptr) return ACL_ERROR_INVALID_PARAM;
  *buffer = {data, size};
  return ACL_SUCCESS;
}

void* aclGetDataBufferAddr(const aclDataBuffer* buffer) {
  return buffer != nullptr ? buffer->data : nullptr;
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer* buffer) {
  return buffer != nullptr ? buffer->size : 0;
}

uint32_t aclGetDataBufferSize(const aclDataBuffer* buffer) {
  return static_cast<uint32_t>(aclGetDataBufferSizeV2(buffer));
}
