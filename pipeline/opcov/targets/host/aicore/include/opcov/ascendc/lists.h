// A dynamic input or output is one block of 64-bit words: the byte offset of its table of
// pointers, then each tensor's rank and sizes, then that table.
#pragma once

#include "opcov/ascendc/tensors.h"

namespace AscendC {

template <typename T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
  T* GetDataPtr() const { return data_; }
  // As in Ascend C, the size that it sets is in bytes.
  GlobalTensor<T> GetDataObj() const {
    uint64_t bytes = sizeof(T);
    for (uint32_t axis = 0; axis < rank_; ++axis) bytes *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, bytes);
    return tensor;
  }

 private:
  friend class ListTensorDesc;
  uint32_t rank_ = 0, index_ = 0;
  uint64_t* shape_ = nullptr;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() {}
  // A device only asserts on the length and the count, and its assertions are off.
  ListTensorDesc(void* block, uint32_t = 0, uint32_t = 0) { Init(block); }
  void Init(void* block, uint32_t = 0, uint32_t = 0) { words_ = static_cast<uint64_t*>(block); }

  uint32_t GetSize() const { return words_[1] >> 32 ? words_[1] >> 32 : 1; }
  template <typename T>
  T* GetDataPtr(uint32_t index) const {
    return reinterpret_cast<T*>(words_[words_[0] / sizeof(uint64_t) + index]);
  }
  template <typename T>
  void GetDesc(TensorDesc<T>& tensor, uint32_t index) const {
    const uint64_t* shape = words_ + 1;
    // A scalar has one word in place of its sizes.
    for (uint32_t i = 0; i < index; ++i) shape += uint32_t(*shape) ? 1 + uint32_t(*shape) : 2;
    tensor.rank_ = *shape;
    tensor.index_ = index;
    tensor.data_ = GetDataPtr<T>(index);
    for (uint32_t axis = 0; axis < tensor.rank_; ++axis) tensor.shape_[axis] = shape[1 + axis];
  }

 private:
  const uint64_t* words_ = nullptr;
};

}  // namespace AscendC
