// Changes that only a launch of an OpDef needs. With no example to start from, they must also find
// the ranks, and the equal lengths, that its tiling insists on.
#pragma once

#include "space.h"

namespace opcov::search {

// Inserts or erases axes. A new one has a length that is in use, as it may have to match another.
inline void SetRank(Random& random, Candidate& candidate, Argument& tensor, int rank) {
  Shape& shape = tensor.Dense();
  tensor.recipe = {};
  while (shape.size > rank) shape.Erase(random.OneIn(2) ? 0 : random.Below(shape.size));
  while (shape.size < rank) {
    const Argument& other = random.Pick(candidate.arguments);
    const bool copied = other.kind == kTensor && other.shape.size > 0 && !random.OneIn(3);
    shape.Insert(random.OneIn(2) ? 0 : random.Between(0, shape.size),
                 copied ? random.Pick(other.shape) : 1);
  }
}

class LaunchMoves {
 public:
  LaunchMoves(const Space& space, Random& random, Candidate& candidate)
      : space_(space), random_(random), candidate_(candidate), arguments_(candidate.arguments) {}

  // Mostly of one argument, since host code checks them one after another.
  void Change(Argument& argument) {
    const int64_t roll = random_.Below(16);
    if (Of(argument).optional && (argument.null || roll == 0)) {
      argument.null ^= true;
    } else if (argument.kind == kInteger) {
      argument.number.whole = DrawLength();
    } else if (argument.kind == kIntegers && Of(argument).attribute.empty() && roll < 8) {
      argument.rank = random_.Below(3);
    } else if (argument.kind != kTensor && argument.kind != kIntegers) {
      ChooseCombination();
    } else if (argument.kind == kTensor && (roll < 6 || argument.shape.size == 0)) {
      SetRank(random_, candidate_, argument, random_.Below(std::min(6, space_.max_rank + 1)));
    } else if (argument.shape.size > 0) {
      int64_t& length = random_.Pick(argument.shape);
      argument.recipe = {};
      if (roll < 13 || length < 2) {
        length = DrawLength();
      } else {
        ReplaceEverywhere(length, DrawLength());
      }
    }
  }

  void ChooseCombination() { Apply(random_.Pick(Definition().combinations)); }

  // One optional operand, or all of them, or whether the launch conforms.
  void Toggle() {
    if (random_.OneIn(3)) {
      candidate_.conforms ^= true;
      return;
    }
    const bool all = random_.OneIn(4), null = random_.OneIn(2);
    for (Argument& argument : arguments_) {
      if (Of(argument).optional && (all || random_.OneIn(3))) argument.null = null;
    }
  }

  // Takes away what a launch cannot have. Returns whether anything is left.
  bool Conform() {
    candidate_.null_executor = candidate_.null_workspace_size = false;
    int members = 0;
    for (int place = 0; place < arguments_.size; ++place) {
      Argument& argument = arguments_[place];
      argument.null &= Of(argument).optional;
      argument.offset = 0;
      argument.Dense();
      if (argument.kind != kTensorList) continue;
      members = 0;
      for (int next = candidate_.Members(place); next > 0; --next) {
        members += arguments_[place + next].copies;
      }
      if (members == 0) return false;
    }
    if (!candidate_.conforms) return true;
    for (Argument& argument : arguments_) {
      if (Of(argument).counts) argument.number.whole = members;
    }
    const Combination* nearest = nullptr;
    int fewest = INT32_MAX;
    for (const Combination& combination : Definition().combinations) {
      const int differences = Differences(combination);
      if (differences < fewest) nearest = &combination;
      fewest = std::min(fewest, differences);
      if (fewest == 0) return true;
    }
    Apply(*nearest);
    return true;
  }

 private:
  const Parameter& Of(const Argument& argument) const { return space_.Of(candidate_, argument); }
  const OpDef& Definition() const { return space_.op_defs[candidate_.api]; }

  bool IsOperand(const Argument& argument) const {
    return argument.kind != kTensorList && Of(argument).attribute.empty();
  }

  int Differences(const Combination& combination) const {
    int count = 0;
    for (const Argument& argument : arguments_) {
      if (!IsOperand(argument)) continue;
      const TensorType& wanted = combination[argument.parameter];
      // What is left out has a dtype too, which the kernel is compiled for.
      const int weight = argument.null ? 1 : 16;
      count += weight * (2 * (argument.type != wanted.type) + (argument.format != wanted.format));
    }
    return count;
  }

  void Apply(const Combination& combination) {
    for (Argument& argument : arguments_) {
      if (!IsOperand(argument)) continue;
      argument.type = combination[argument.parameter].type;
      argument.format = combination[argument.parameter].format;
    }
  }

  int64_t AnyLength() {
    for (int tries = 0; tries < 4; ++tries) {
      const Argument& other = random_.Pick(arguments_);
      if (other.kind == kInteger && other.number.whole > 0) return other.number.whole;
      if (other.kind == kTensor && other.shape.size > 0) return random_.Pick(other.shape);
    }
    return 1;
  }

  // One that the call has, or that follows simply from those, or that the source names.
  int64_t DrawLength() {
    const int64_t length = AnyLength(), roll = random_.Below(20);
    if (roll < 8) return length;
    if (roll < 12) return random_.Pick(space_.constants);
    if (roll < 14) return random_.Between(1, 4);
    if (roll < 15) return length + (random_.OneIn(2) ? 1 : -1);
    const int64_t other = std::max<int64_t>(random_.OneIn(2) ? AnyLength() : 2, 1);
    return roll < 16 ? length + other : roll < 18 ? length * other : length / other;
  }

  void ReplaceEverywhere(int64_t old, int64_t length) {
    for (Argument& argument : arguments_) {
      if (argument.kind == kInteger && argument.number.whole == old) argument.number.whole = length;
      if (argument.kind != kTensor && argument.kind != kIntegers) continue;
      std::replace(argument.shape.begin(), argument.shape.end(), old, length);
    }
  }

  const Space& space_;
  Random& random_;
  Candidate& candidate_;
  List<Argument, kMaxArguments>& arguments_;
};

}  // namespace opcov::search
