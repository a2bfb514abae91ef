// Lists whose elements follow their header in one block of memory.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <set>

#include "graph/error_codes.h"

namespace gert {

class ContinuousVector {
 public:
  template <typename T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
    return Allocate(capacity, sizeof(T));
  }
  void Init(size_t capacity) {
    capacity_ = capacity;
    size_ = 0;
  }

  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return capacity_; }
  ge::graphStatus SetSize(size_t size) {
    if (size > capacity_) return ge::GRAPH_PARAM_OUT_OF_RANGE;
    size_ = size;
    return ge::GRAPH_SUCCESS;
  }
  const void* GetData() const { return this + 1; }
  void* MutableData() { return this + 1; }

 private:
  static std::unique_ptr<uint8_t[]> Allocate(size_t capacity, size_t elementSize);

  size_t capacity_;
  size_t size_;
};

template <typename T>
struct TypedContinuousVector : ContinuousVector {
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
  T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

// Its elements are the distances, in bytes, from its own start to each inner list.
class ContinuousVectorVector : TypedContinuousVector<size_t> {
 public:
  using ContinuousVector::GetSize;
  const ContinuousVector* Get(size_t index) const {
    return reinterpret_cast<const ContinuousVector*>(reinterpret_cast<const uint8_t*>(this) +
                                                     GetData()[index]);
  }
};

}  // namespace gert
