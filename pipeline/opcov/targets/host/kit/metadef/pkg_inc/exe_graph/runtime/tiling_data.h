// The buffer in which tiling leaves its record for the kernel.
#pragma once

#include <atomic>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <set>

#include "graph/error_codes.h"

namespace gert {

class TilingData {
 public:
  static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity);
  void Init(size_t capacity, void* data) {
    capacity_ = capacity;
    size_ = 0;
    data_ = data;
  }

  void* GetData() { return data_; }
  const void* GetData() const { return data_; }
  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t bytes) { size_ = bytes; }

  // The start of `bytes` more bytes, or null when they do not fit.
  void* Expand(size_t bytes) noexcept;
  template <typename T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1) == ge::GRAPH_SUCCESS ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
  }
  template <typename T>
  ge::graphStatus Append(const T* values, size_t count) {
    return AppendBytes(values, sizeof(T), count);
  }

 private:
  ge::graphStatus AppendBytes(const void* values, size_t size, size_t count) noexcept;

  size_t capacity_;
  size_t size_;
  void* data_;
};

}  // namespace gert
