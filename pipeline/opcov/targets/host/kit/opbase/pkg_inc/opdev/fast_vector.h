// The vector of the API layer.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <numeric>
#include <type_traits>
#include <vector>

namespace opcov::host {

// Keeps std::vector from packing bools into bits.
struct BoolByte {
  BoolByte(bool truth = false) : value(truth) {}
  operator bool() const { return value; }
  bool value;
};

template <typename T>
using Unpacked = std::vector<std::conditional_t<std::is_same_v<T, bool>, BoolByte, T>>;

}  // namespace opcov::host

namespace op {

// As in the toolkit, an index out of range throws.
template <typename T, size_t kInlineCapacity = 8>
class FVector : public opcov::host::Unpacked<T> {
  using Base = opcov::host::Unpacked<T>;

 public:
  using Base::Base;
  FVector() = default;
  // Inlining it would take its clean-up edge from the caller's branches.
  __attribute__((noinline)) FVector(std::initializer_list<T> values)
      : Base(values.begin(), values.end()) {}

  T& operator[](size_t index) { return reinterpret_cast<T&>(Base::at(index)); }
  const T& operator[](size_t index) const { return reinterpret_cast<const T&>(Base::at(index)); }
  T* data() { return reinterpret_cast<T*>(Base::data()); }
  const T* data() const { return reinterpret_cast<const T*>(Base::data()); }
};

}  // namespace op
