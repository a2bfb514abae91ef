// One call or launch of the operator. It holds no pointers, so that it can lie in shared memory.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "json.h"

namespace opcov::search {

// candidates.py sends no call that is past these limits.
constexpr int kMaxArguments = 48;
constexpr int kMaxItems = 32;
constexpr int64_t kFormatNd = 2;
constexpr int kFloat16 = 1;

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

// Each is also the name of its member in `Passed`.
inline const auto& NamesOf(Kind) {
  static constexpr std::string_view kNames[] = {"tensor",   "scalar",  "tensors", "scalars",
                                                "integers", "reals",   "flags",   "text",
                                                "type",     "integer", "real",    "flag"};
  return kNames;
}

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
  OPCOV_JSON_FIELDS(whole, real, imaginary)
};

// How a shape follows from other arguments; see recipes.h.
struct Recipe {
  int rule = 0;
  int source = 0, operand = 0;  // Parameters.
  int variant = 0;
  OPCOV_JSON_FIELDS(rule, source, operand, variant)
};

// A list is followed by its members, which have the same `parameter`.
struct Argument {
  int parameter = 0;
  Kind kind = kInteger;
  bool null = false;
  int copies = 1;  // How often a member stands in its list.
  int type = 0;
  Number number;
  int64_t format = kFormatNd;
  int64_t offset = 0;
  int rank = 1;  // Of a constant input, which a launch holds as an array of integers.
  Recipe recipe;
  Shape shape;    // Also the items of an array, and the characters of a text.
  Shape strides;  // Empty for a dense tensor.
  Shape storage;  // Empty for just what the view spans.
  OPCOV_JSON_FIELDS(parameter, kind, null, copies, type, number, format, offset, rank, recipe,
                    shape, strides, storage)

  // As a double, which cannot overflow.
  double Count() const {
    double count = 1;
    for (int64_t size : shape) count *= size;
    return count;
  }

  // The same, without the lengths of 0 and the signs.
  double Extent() const {
    double extent = 1;
    for (double size : shape) extent *= std::max(std::abs(size), 1.0);
    return extent;
  }

  // A scalar, pairs, or else a vector.
  Shape ConstantShape() const {
    if (rank == 0 && shape.size == 1) return {};
    return rank == 2 && shape.size % 2 == 0 ? Shape{shape.size / 2, 2} : Shape{shape.size};
  }

  // The shape, for changing it.
  Shape& Dense() {
    strides.size = storage.size = 0;
    return shape;
  }
};

template <>
inline constexpr bool kOmitsDefaults<Number> = true;
template <>
inline constexpr bool kOmitsDefaults<Recipe> = true;
template <>
inline constexpr bool kOmitsDefaults<Argument> = true;

struct Candidate {
  int api = 0;
  bool launch = true;
  bool null_workspace_size = false;
  bool null_executor = false;
  // A launch keeps to the OpDef's dtypes and formats, and shape inference gives its outputs.
  // One that does not is of use only if tiling refuses it.
  bool conforms = true;
  List<Argument, kMaxArguments> arguments;
  OPCOV_JSON_FIELDS(api, launch, null_workspace_size, null_executor, conforms, arguments)

  // Leaves the room for further arguments untouched, so that it takes no memory.
  Candidate() {}

  // The parameter's first argument of that kind, unless it is null.
  const Argument* Find(int parameter, Kind kind) const {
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

}  // namespace opcov::search
