// Every reduction is a binary tree over neighbouring lanes, rounded to the type at each level.
#pragma once

#include <cmath>
#include <vector>

#include "library/repeats.h"

namespace opcov::aicore {

// Elements of one type, in one piece.
class Values {
 public:
  Values(Op op, Type type) : op_(op), type_(type), size_(BytesOf(type, 1)) {
    const float neutral = op == Op::kMax ? -INFINITY : op == Op::kMin ? INFINITY : op == Op::kMul;
    Convert(type, Type::kFloat, Rounding::kRint, 1, &neutral_, &neutral);
  }

  size_t Count() const { return bytes_.size() / size_; }
  char* At(size_t index) { return bytes_.data() + index * size_; }
  void Clear() { bytes_.clear(); }

  void Append(const void* values, Type type, size_t count) {
    const size_t first = Count();
    bytes_.resize((first + count) * size_);
    if (type != type_) return Convert(type_, type, Rounding::kNone, count, At(first), values);
    std::memcpy(At(first), values, count * size_);
  }

  // Makes it a value that changes no result.
  void Neutralise(size_t index) { CopyElement(At(index), &neutral_, size_); }

  void AppendRepeat(const Repeats& step, const Operand& src) {
    LaneArray room;
    const size_t first = Count();
    Append(step.Load(src, room), src.type, step.Count());
    PadTo(first + step.LanesPerRepeat());
    for (size_t lane = 0; lane < step.Count(); ++lane) {
      if (!step.IsActive(lane)) Neutralise(first + lane);
    }
  }

  // Leaves one element for each `width`, which is a power of two or all that there are.
  void Fold(size_t width) {
    for (; width > 1; width = (width + 1) / 2) {
      const size_t pairs = (Count() + 1) / 2;
      PadTo(2 * pairs);
      odd_.resize(pairs * size_);
      for (size_t i = 0; i < pairs; ++i) {
        CopyElement(&odd_[i * size_], At(2 * i + 1), size_);
        if (i > 0) CopyElement(At(i), At(2 * i), size_);
      }
      bytes_.resize(pairs * size_);
      Apply(op_, type_, pairs, At(0), At(0), odd_.data());
    }
  }

 private:
  void PadTo(size_t count) {
    const size_t first = Count();
    bytes_.resize(count * size_);
    Fill(At(first), &neutral_, size_, count - first);
  }

  const Op op_;
  const Type type_;
  const size_t size_;
  uint64_t neutral_ = 0;
  std::vector<char> bytes_, odd_;
};

inline bool IsSame(Type type, const void* a, const void* b) {
  bool equal, bothNumbers[2];
  Relate(Relation::kEqual, type, 1, &equal, a, b);
  Relate(Relation::kEqual, type, 1, &bothNumbers[0], a, a);
  Relate(Relation::kEqual, type, 1, &bothNumbers[1], b, b);
  return equal || (!bothNumbers[0] && !bothNumbers[1]);
}

}  // namespace opcov::aicore
