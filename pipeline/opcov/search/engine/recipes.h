// The usual ways in which a shape follows from other arguments. A header names none of them, so
// the search adopts one that explains a known call, and keeps to it while it changes the rest.
#pragma once

#include "space.h"

namespace opcov::search {

enum Rule {
  kFree,
  kSame,
  kBroadcast,
  kCount,
  kBitMask,
  kRange,
  // These need an operand: an integer, or an array of them.
  kListed,
  kReduced,
  kPermuted,
  kTiled,
  kPadded,
  kLastAxis,
  kFlattened,
  kSliced,
  kJoined,
  kStacked,
  kRules,
  // For a list of outputs: pieces of the source. The parameter after the operand is the axis.
  kSplit,
};
constexpr int kVariants = 3;

class Deriver {
 public:
  Deriver(const Space& space, const Candidate& candidate, const Recipe& recipe)
      : space_(space), candidate_(candidate), recipe_(recipe) {}

  // Returns whether the recipe applies.
  bool Derive(Shape& shape) {
    const Argument* source = candidate_.Find(recipe_.source, kTensor);
    shape = source ? source->shape : Shape{};
    if (recipe_.rule >= kListed && !ReadOperand()) return false;
    if (!source && recipe_.rule != kListed && recipe_.rule != kRange) return false;
    return Apply(shape) && std::all_of(shape.begin(), shape.end(), [&](int64_t size) {
             return size >= 0 && size <= space_.max_elements;
           });
  }

  // Returns the axis, and the pieces' lengths along it; or -1.
  int Split(Shape& lengths) {
    const Argument* source = candidate_.Find(recipe_.source, kTensor);
    const int axis = source && ReadOperand() ? Axis(Later(1), source->shape.size) : -1;
    lengths = operand_;
    if (axis < 0 || is_array_) return axis;
    const int64_t whole = source->shape[axis], piece = operand_[0];
    if (piece <= 0 || whole / piece >= kMaxItems) return -1;
    lengths.size = 0;
    for (int64_t left = whole; left > 0; left -= piece) lengths.Append(std::min(left, piece));
    return axis;
  }

 private:
  bool Apply(Shape& shape) const {
    const int rank = shape.size, variant = recipe_.variant;
    switch (recipe_.rule) {
      case kSame:
        return true;
      case kBroadcast:
        return Broadcast(shape);
      case kCount:
        shape = variant == 0 ? Shape{Product(shape, 0, rank)} : Shape{};
        return variant < 2;
      case kBitMask:
        shape = {(Product(shape, 0, rank) + 127) / 128 * 16};
        return true;
      case kRange:
        return Range(shape);
      case kListed:
        return Listed(shape);
      case kReduced:
        return Reduce(shape);
      case kPermuted:
        return Permute(shape);
      case kTiled:
        while (shape.size < operand_.size) shape.Insert(0, 1);
        for (int back = 1; back <= operand_.size; ++back)
          shape.end()[-back] *= operand_.end()[-back];
        return is_array_;
      case kPadded:
        if (!is_array_ || operand_.size > 2 * rank) return false;
        for (int item = 0; item < operand_.size; ++item)
          shape[rank - 1 - item / 2] += operand_[item];
        return true;
      case kLastAxis:
        if (is_array_) return false;
        if (variant == 0 && rank > 0) --shape.size;
        shape.Insert(variant == 2 ? 0 : shape.size, operand_[0]);
        return true;
      default:
        return !is_array_ && AlongAxis(shape);
    }
  }

  bool AlongAxis(Shape& shape) const {
    const int axis = Axis(operand_[0], shape.size + (recipe_.rule == kStacked));
    if (axis < 0) return false;
    if (recipe_.rule == kFlattened) {
      shape = {Product(shape, 0, axis), Product(shape, axis, shape.size)};
      return true;
    }
    if (recipe_.rule == kSliced) {
      const int64_t size = shape[axis], step = Later(3);
      const auto inside = [&](int64_t at) { return std::clamp(at < 0 ? at + size : at, 0L, size); };
      const int64_t length = inside(Later(2)) - inside(Later(1));
      shape[axis] = length > 0 && step > 0 ? (length - 1) / step + 1 : 0;
      return step > 0;
    }
    if (!candidate_.Find(recipe_.source, kTensorList)) return false;
    if (recipe_.rule == kStacked) shape.Insert(axis, 0);
    shape[axis] = 0;
    for (const Argument& member : candidate_.arguments) {
      if (member.parameter != recipe_.source || member.kind != kTensor) continue;
      const int64_t length = axis < member.shape.size ? member.shape[axis] : 0;
      shape[axis] += member.copies * (recipe_.rule == kStacked ? 1 : length);
    }
    return true;
  }

  bool Broadcast(Shape& shape) const {
    for (const Argument& input : candidate_.arguments) {
      if (input.kind != kTensor || input.null || space_.Of(candidate_, input).output) continue;
      while (shape.size < input.shape.size) shape.Insert(0, 1);
      for (int back = 1; back <= input.shape.size; ++back) {
        if (shape.end()[-back] == 1) shape.end()[-back] = input.shape.end()[-back];
      }
    }
    return true;
  }

  // From the first three scalars: start, end and step. Variant 1 includes the end.
  bool Range(Shape& shape) const {
    List<double, 3> numbers;
    for (const Argument& argument : candidate_.arguments) {
      if (argument.kind == kScalar) numbers.Append(Real(argument.number.real));
    }
    const double steps = numbers.size == 3 ? (numbers[1] - numbers[0]) / numbers[2] : -1;
    if (!(steps >= 0 && steps < space_.max_elements)) return false;
    shape = {static_cast<int64_t>(recipe_.variant == 1 ? std::floor(steps) + 1 : std::ceil(steps))};
    return true;
  }

  bool Listed(Shape& shape) const {
    Shape listed = operand_;
    if (recipe_.variant == 1) listed.Append(Later(1));
    if (recipe_.variant == 2) listed = {(Product(listed, 0, listed.size) + 127) / 128 * 16};
    for (int back = 1; back <= std::min(listed.size, shape.size); ++back) {
      if (listed.end()[-back] == -1) listed.end()[-back] = shape.end()[-back];
    }
    shape = listed;
    return true;
  }

  // The variants drop the axes, keep them, or ask the first flag after the operand.
  bool Reduce(Shape& shape) const {
    const Argument* flag = nullptr;
    for (int after = 2; after > 0; --after) {
      if (auto* found = candidate_.Find(recipe_.operand + after, kFlag)) flag = found;
    }
    if (recipe_.variant == 2 && !flag) return false;
    const bool keep = recipe_.variant == 2 ? flag->number.whole : recipe_.variant;
    uint64_t reduced = operand_.size == 0 ? ~uint64_t{0} : 0;
    for (int64_t item : operand_) reduced |= uint64_t{1} << (Axis(item, shape.size) & 63);
    for (int axis = shape.size - 1; axis >= 0; --axis) {
      if ((reduced >> axis & 1) == 0) continue;
      if (keep) {
        shape[axis] = 1;
      } else {
        shape.Erase(axis);
      }
    }
    return true;
  }

  bool Permute(Shape& shape) const {
    const Shape source = shape;
    if (!is_array_ || operand_.size != source.size) return false;
    for (int place = 0; place < source.size; ++place) {
      const int axis = Axis(operand_[place], source.size);
      if (axis < 0) return false;
      shape[place] = source[axis];
    }
    return true;
  }

  bool ReadOperand() {
    for (const Argument& argument : candidate_.arguments) {
      if (argument.parameter != recipe_.operand) continue;
      is_array_ = argument.kind == kIntegers;
      operand_ = !is_array_      ? Shape{argument.number.whole}
                 : argument.null ? Shape{}
                                 : argument.shape;
      return is_array_ || argument.kind == kInteger;
    }
    return false;
  }

  // The integer that follows the operand by so many parameters.
  int64_t Later(int distance) const {
    const Argument* found = candidate_.Find(recipe_.operand + distance, kInteger);
    return found ? found->number.whole : std::numeric_limits<int64_t>::min();
  }

  static int Axis(int64_t axis, int rank) {
    return axis < -rank || axis >= rank ? -1 : axis < 0 ? axis + rank : axis;
  }

  static int64_t Product(const Shape& shape, int from, int to) {
    int64_t product = 1;
    for (int axis = from; axis < to; ++axis) product *= shape[axis];
    return product;
  }

  const Space& space_;
  const Candidate& candidate_;
  const Recipe& recipe_;
  Shape operand_;
  bool is_array_ = false;
};

}  // namespace opcov::search
