// One call of the operator. It holds no pointers, so that it can lie in shared memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <istream>
#include <ostream>

namespace opcov::search {

// wire.py has the same limit, and the other side of this text format.
constexpr int kMaxArguments = 12;
constexpr int kMaxRank = 32;
constexpr int64_t kFormatNd = 2;

enum Kind { kTensor, kScalar, kType, kAxis, kPlain };

template <typename T, int kCapacity>
struct List {
  int size = 0;
  T items[kCapacity];

  T* begin() { return items; }
  T* end() { return items + size; }
  const T* begin() const { return items; }
  const T* end() const { return items + size; }
  T& operator[](int index) { return items[index]; }
  const T& operator[](int index) const { return items[index]; }

  void Insert(int index, T item) {
    std::copy_backward(items + index, end(), end() + 1);
    items[index] = item;
    ++size;
  }
  void Erase(int index) {
    std::copy(items + index + 1, end(), items + index);
    --size;
  }
};

using Shape = List<int64_t, kMaxRank>;

// A tensor has only the type. The bits are those of a scalar or an attribute.
struct Value {
  int type = 0;
  int64_t bits[2] = {};
};

struct Argument {
  int kind = kPlain;
  bool null = false;
  Value value;
  int64_t format = kFormatNd;
  int64_t offset = 0;
  int64_t storage = -1;  // Its length in elements, or -1 for just what the view spans.
  Shape shape;
  Shape strides;  // Empty for a dense tensor.

  // As a double, which cannot overflow.
  double Count() const {
    double count = 1;
    for (int64_t size : shape) count *= size;
    return count;
  }
};

struct Candidate {
  int api = 0;
  bool launch = true;
  bool null_workspace_size = false;
  bool null_executor = false;
  List<Argument, kMaxArguments> arguments;
};

template <typename T, int kCapacity>
std::istream& operator>>(std::istream& in, List<T, kCapacity>& list) {
  in >> list.size;
  for (T& item : list) in >> item;
  return in;
}

template <typename T, int kCapacity>
std::ostream& operator<<(std::ostream& out, const List<T, kCapacity>& list) {
  out << list.size;
  for (const T& item : list) out << ' ' << item;
  return out;
}

inline std::istream& operator>>(std::istream& in, Value& value) {
  return in >> value.type >> value.bits[0] >> value.bits[1];
}

inline std::istream& operator>>(std::istream& in, Argument& a) {
  return in >> a.kind >> a.null >> a.value >> a.format >> a.offset >> a.storage >> a.shape >>
         a.strides;
}

inline std::ostream& operator<<(std::ostream& out, const Argument& a) {
  return out << a.kind << ' ' << a.null << ' ' << a.value.type << ' ' << a.value.bits[0] << ' '
             << a.value.bits[1] << ' ' << a.format << ' ' << a.offset << ' ' << a.storage << ' '
             << a.shape << ' ' << a.strides;
}

inline std::istream& operator>>(std::istream& in, Candidate& c) {
  return in >> c.api >> c.launch >> c.null_workspace_size >> c.null_executor >> c.arguments;
}

inline std::ostream& operator<<(std::ostream& out, const Candidate& c) {
  return out << c.api << ' ' << c.launch << ' ' << c.null_workspace_size << ' ' << c.null_executor
             << ' ' << c.arguments;
}

}  // namespace opcov::search
