// From a Type to code for that type.
#pragma once

#include <algorithm>

#include "opcov/elements.h"
#include "opcov/machine.h"

namespace opcov::aicore {

// Calls visit(T{}) for a number type that takes whole bytes. A bool is a byte.
template <typename Visitor>
void ForType(Type type, Visitor visit) {
  switch (type) {
    case Type::kInt8:
      return visit(int8_t{});
    case Type::kBool:
    case Type::kUint8:
      return visit(uint8_t{});
    case Type::kInt16:
      return visit(int16_t{});
    case Type::kUint16:
      return visit(uint16_t{});
    case Type::kInt32:
      return visit(int32_t{});
    case Type::kUint32:
      return visit(uint32_t{});
    case Type::kInt64:
      return visit(int64_t{});
    case Type::kUint64:
      return visit(uint64_t{});
    case Type::kHalf:
      return visit(Half{});
    case Type::kBFloat16:
      return visit(BFloat16{});
    case Type::kFloat:
      return visit(float{});
    case Type::kDouble:
      return visit(double{});
    default:
      Lack("arithmetic on %s", NameOf(type));
  }
}

template <typename T>
constexpr bool kIsFloat16 = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

// Calls visit(first, count) for pieces that fit in an array of kPiece elements.
constexpr size_t kPiece = 512;
template <typename Visitor>
void InPieces(size_t count, Visitor visit) {
  for (size_t first = 0; first < count; first += kPiece)
    visit(first, std::min(kPiece, count - first));
}

}  // namespace opcov::aicore
