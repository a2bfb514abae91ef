// A list of fixed capacity. It holds no pointers, so that it can lie in shared memory.
#pragma once

#include <algorithm>
#include <initializer_list>

namespace opcov::search {

// Copies only the items in use, since a candidate is copied for every call.
template <typename T, int kCapacity>
struct List {
  int size = 0;
  union {
    T items[kCapacity];
  };

  List() {}
  List(std::initializer_list<T> all) : size(all.size()) {
    std::copy(all.begin(), all.end(), items);
  }
  List(const List& other) { *this = other; }
  List& operator=(const List& other) {
    size = other.size;
    for (int index = 0; index < size; ++index) items[index] = other.items[index];
    return *this;
  }
  bool operator==(const List& other) const {
    return std::equal(begin(), end(), other.begin(), other.end());
  }

  T* begin() { return items; }
  T* end() { return items + size; }
  const T* begin() const { return items; }
  const T* end() const { return items + size; }
  T& operator[](int index) { return items[index]; }
  const T& operator[](int index) const { return items[index]; }

  // A full list stays as it is.
  void Insert(int index, T item) {
    if (size == kCapacity) return;
    std::copy_backward(items + index, end(), end() + 1);
    items[index] = item;
    ++size;
  }
  void Append(T item) { Insert(size, item); }
  void Erase(int index) {
    std::copy(items + index + 1, end(), items + index);
    --size;
  }
};

}  // namespace opcov::search
