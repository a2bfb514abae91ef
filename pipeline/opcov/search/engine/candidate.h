// One call of the operator. It holds no pointers, so that it can lie in shared memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <istream>
#include <ostream>

namespace opcov::search {

// wire.py has the same limits and kinds, and the other side of this text format.
constexpr int kMaxArguments = 48;
constexpr int kMaxItems = 32;
constexpr int64_t kFormatNd = 2;

enum Kind {
  kTensor,
  kScalar,
  kTensorList,
  kScalarList,
  kIntegers,
  kReals,
  kFlags,
  kText,
  // Those above are pointers.
  kType,
  kInteger,
  kReal,
  kFlag,
};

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

using Shape = List<int64_t, kMaxItems>;

inline int64_t Bits(double real) {
  int64_t bits;
  std::memcpy(&bits, &real, sizeof bits);
  return bits;
}

inline double Real(int64_t bits) {
  double real;
  std::memcpy(&real, &bits, sizeof real);
  return real;
}

// The dtype says which members count. The two real parts are held as the bits of doubles.
struct Number {
  int64_t whole = 0, real = 0, imaginary = 0;
};

// How a shape follows from other arguments; see recipes.h.
struct Recipe {
  int rule = 0;
  int source = 0, operand = 0;  // Parameters.
  int variant = 0;
};

// A list is followed by its members, which have the same `parameter`.
struct Argument {
  int parameter = 0;
  int kind = kInteger;
  bool null = false;
  int copies = 1;  // How often a member stands in its list.
  int type = 0;
  Number number;
  int64_t format = kFormatNd;
  int64_t offset = 0;
  Recipe recipe;
  Shape shape;    // Also the items of an array, and the characters of a text.
  Shape strides;  // Empty for a dense tensor.
  Shape storage;  // Empty for just what the view spans.

  // As a double, which cannot overflow.
  double Count() const {
    double count = 1;
    for (int64_t size : shape) count *= size;
    return count;
  }

  // The shape, for changing it.
  Shape& Dense() {
    strides.size = storage.size = 0;
    return shape;
  }
};

struct Candidate {
  int api = 0;
  bool launch = true;
  bool null_workspace_size = false;
  bool null_executor = false;
  List<Argument, kMaxArguments> arguments;

  // Leaves the room for further arguments untouched, so that it takes no memory.
  Candidate() {}

  // The parameter's first argument of that kind, unless it is null.
  const Argument* Find(int parameter, int kind) const {
    for (const Argument& argument : arguments) {
      if (argument.parameter == parameter && argument.kind == kind) {
        return argument.null ? nullptr : &argument;
      }
    }
    return nullptr;
  }

  // Of the list at `place`, not counting copies.
  int Members(int place) const {
    int end = place + 1;
    while (end < arguments.size && arguments[end].parameter == arguments[place].parameter) ++end;
    return end - place - 1;
  }
};

template <typename T, int kCapacity>
std::istream& operator>>(std::istream& in, List<T, kCapacity>& list) {
  in >> list.size;
  if (list.size < 0 || list.size > kCapacity) {
    list.size = 0;
    in.setstate(std::ios::failbit);
  }
  for (T& item : list) in >> item;
  return in;
}

template <typename T, int kCapacity>
std::ostream& operator<<(std::ostream& out, const List<T, kCapacity>& list) {
  out << list.size;
  for (const T& item : list) out << ' ' << item;
  return out;
}

inline std::istream& operator>>(std::istream& in, Number& number) {
  return in >> number.whole >> number.real >> number.imaginary;
}

inline std::istream& operator>>(std::istream& in, Argument& a) {
  in >> a.parameter >> a.kind >> a.null >> a.copies >> a.type >> a.number >> a.format >> a.offset;
  in >> a.recipe.rule >> a.recipe.source >> a.recipe.operand >> a.recipe.variant;
  return in >> a.shape >> a.strides >> a.storage;
}

inline std::ostream& operator<<(std::ostream& out, const Argument& a) {
  const Recipe& r = a.recipe;
  for (int64_t field : std::initializer_list<int64_t>{
           a.parameter, a.kind, a.null, a.copies, a.type, a.number.whole, a.number.real,
           a.number.imaginary, a.format, a.offset, r.rule, r.source, r.operand, r.variant}) {
    out << field << ' ';
  }
  return out << a.shape << ' ' << a.strides << ' ' << a.storage;
}

inline std::istream& operator>>(std::istream& in, Candidate& c) {
  return in >> c.api >> c.launch >> c.null_workspace_size >> c.null_executor >> c.arguments;
}

inline std::ostream& operator<<(std::ostream& out, const Candidate& c) {
  return out << c.api << ' ' << c.launch << ' ' << c.null_workspace_size << ' ' << c.null_executor
             << ' ' << c.arguments;
}

}  // namespace opcov::search
