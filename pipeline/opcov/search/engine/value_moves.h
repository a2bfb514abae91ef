// Changes of everything but shapes: dtypes, numbers, arrays, lists and null pointers.
#pragma once

#include <numeric>

#include "space.h"

namespace opcov::search {

class ValueMoves {
 public:
  ValueMoves(const Space& space, Random& random, Candidate& candidate)
      : space_(space), random_(random), candidate_(candidate), arguments_(candidate.arguments) {}

  void Change(int place) {
    Argument& argument = arguments_[place];
    switch (argument.kind) {
      case kTensor:
      case kType:
        argument.type = random_.Pick(space_.tensor_types);
        return;
      case kScalar:
        if (random_.OneIn(2)) argument.type = random_.Pick(space_.scalar_types);
        [[fallthrough]];
      case kReal:
        argument.number = DrawNumber(argument);
        return;
      case kFlag:
        argument.number.whole ^= 1;
        return;
      case kInteger:
        argument.number.whole = DrawInteger(argument, argument.number.whole);
        return;
      case kText:
        argument.shape = random_.Pick(space_.texts);
        return;
      case kTensorList:
      case kScalarList:
        return ChangeList(place);
      default:
        return ChangeArray(argument);
    }
  }

  // Mostly only those that share one dtype, so that indices and masks keep theirs.
  void ChangeTypes(int type) {
    const int old = random_.Pick(arguments_).type;
    const bool all = random_.OneIn(4);
    const auto& scalars = space_.scalar_types;
    const bool for_scalars = std::count(scalars.begin(), scalars.end(), type) && !random_.OneIn(4);
    for (Argument& argument : arguments_) {
      const bool typed = argument.kind == kTensor || argument.kind == kType ||
                         (argument.kind == kScalar && for_scalars);
      if (typed && (all || argument.type == old)) argument.type = type;
    }
  }

  // Returns the parameter, or a negative number for a result pointer.
  int ToggleNull() {
    const int place = random_.Between(-2, arguments_.size - 1);
    if (place < 0) {
      (place == -1 ? candidate_.null_executor : candidate_.null_workspace_size) ^= true;
      return place;
    }
    if (arguments_[place].kind < kType) arguments_[place].null ^= true;
    return arguments_[place].parameter;
  }

  // Takes away one peculiarity, or brings a number nearer to 0.
  void Simplify(int place) {
    Argument& argument = arguments_[place];
    const auto lower = [&](int64_t& number) {
      const int64_t part = number / (int64_t{1} << random_.Below(random_.OneIn(2) ? 4 : 63));
      number = random_.OneIn(3) ? part : number - (part ? part : (number > 0) - (number < 0));
    };
    if (random_.OneIn(4)) {
      argument.null = candidate_.null_executor = candidate_.null_workspace_size = false;
    } else if (argument.kind == kTensor) {
      if (random_.OneIn(2)) {
        argument.format = kFormatNd;
      } else {
        argument.Dense();
      }
      argument.offset = 0;
      argument.copies -= random_.Below(argument.copies);
    } else if (argument.kind == kInteger) {
      lower(argument.number.whole);
    } else if (argument.kind == kIntegers && argument.shape.size > 0) {
      lower(random_.Pick(argument.shape));
    } else if (argument.kind == kScalar || argument.kind == kReal) {
      argument.number = Whole(random_.Below(2));
    }
  }

 private:
  static Number Whole(int64_t whole) { return {whole, Bits(whole), 0}; }

  // The shape of the first tensor mostly, since axes and lengths tend to refer to it.
  const Shape& Subject() {
    static const Shape kNone{2};
    const Argument* chosen = nullptr;
    for (const Argument& argument : arguments_) {
      if (argument.kind == kTensor && (!chosen || random_.OneIn(8))) chosen = &argument;
    }
    return chosen && chosen->shape.size > 0 ? chosen->shape : kNone;
  }

  int64_t DrawInteger(const Argument& argument, int64_t old) {
    const Parameter& parameter = space_.Of(candidate_, argument);
    if (!parameter.values.empty()) return random_.Pick(parameter.values).whole;
    const Shape& shape = Subject();
    const int64_t roll = parameter.axis && !random_.OneIn(5) ? 0 : random_.Below(40);
    const int64_t drawn = roll < 4    ? random_.Between(-shape.size, shape.size - 1)
                          : roll < 6  ? (random_.OneIn(2) ? shape.size : -shape.size - 1)
                          : roll < 16 ? random_.Between(-1, 4)
                          : roll < 21 ? random_.Pick(shape) + random_.Between(-1, 1)
                          : roll < 25 ? random_.Below(random_.Pick(shape) + 1)
                          : roll < 27 ? random_.Pick(shape) / random_.Between(2, 4)
                          : roll < 31 ? random_.Near(old)
                          : roll < 33 ? -(random_.OneIn(2) ? old : random_.Pick(shape))
                          : roll < 39 ? random_.Size(space_)
                                      : random_.Extreme();
    return std::clamp(drawn, parameter.lowest, parameter.highest);
  }

  Number DrawNumber(const Argument& argument) {
    const auto& given = space_.Of(candidate_, argument).values;
    if (!given.empty()) return random_.Pick(given);
    if (random_.OneIn(3)) return Whole(DrawInteger(argument, argument.number.whole));
    return random_.Pick(space_.numbers);
  }

  int64_t DrawItem(const Argument& array, int64_t old) {
    if (array.kind == kFlags) return random_.Below(2);
    return array.kind == kReals ? DrawNumber(array).real : DrawInteger(array, old);
  }

  void ChangeArray(Argument& array) {
    Shape& items = array.shape;
    const Shape& shape = Subject();
    const bool axes = array.kind == kIntegers && space_.Of(candidate_, array).axis;
    const int64_t roll =
        axes && random_.OneIn(2) ? 15 : random_.Below(array.kind == kIntegers ? 17 : 13);
    if (roll < 8 && items.size > 0) {
      int64_t& item = random_.Pick(items);
      item = DrawItem(array, item);
    } else if (roll < 9) {
      for (int64_t more = random_.Between(1, 2); more > 0; --more) {
        items.Insert(random_.Between(0, items.size), DrawItem(array, 1));
      }
    } else if (roll < 10) {
      for (int64_t fewer = random_.Between(1, 2); fewer > 0 && items.size > 0; --fewer) {
        items.Erase(random_.Below(items.size));
      }
    } else if (roll < 13) {
      const int64_t lengths[] = {0, 1, 2, shape.size, 2 * shape.size, random_.Below(10)};
      if (roll == 10) items.size = std::min<int64_t>(lengths[random_.Below(6)], kMaxItems);
      std::fill(items.begin(), items.end(), DrawItem(array, 1));
    } else if (roll == 13) {
      items = shape;
    } else if (roll == 14) {
      Partition(items, random_.Pick(shape));
    } else {
      DrawAxes(items, shape.size);
    }
  }

  void Partition(Shape& items, int64_t whole) {
    items.size = 0;
    const bool even = random_.OneIn(2);
    for (int64_t left = random_.Between(1, random_.OneIn(8) ? kMaxItems : 4); left > 0; --left) {
      items.Append(left == 1 || even ? whole / left : random_.Below(whole + 1));
      whole -= items.end()[-1];
    }
  }

  // Some of the axes, or a permutation of them all.
  void DrawAxes(Shape& items, int rank) {
    items.size = rank;
    std::iota(items.begin(), items.end(), random_.OneIn(4) ? -rank : 0);
    for (int place = 1; place < rank; ++place)
      std::swap(items[place], items[random_.Below(place + 1)]);
    if (random_.OneIn(2)) items.size = random_.Between(1, rank);
  }

  void ChangeList(int list) {
    const int members = candidate_.Members(list);
    arguments_[list].recipe = {};
    if (members == 0) return;
    const int member = list + 1 + random_.Below(members);
    const int64_t roll = random_.Below(8);
    if (roll < 2) {
      arguments_.Erase(member);
    } else if (roll < 5) {
      if (members < kMaxDistinct) arguments_.Insert(member, arguments_[member]);
    } else {
      const int64_t many = random_.Pick(space_.constants) + random_.Between(-1, 1);
      const bool few = roll < 7 || many < 1 || many > kMaxCopies;
      arguments_[member].copies = few ? random_.Between(1, 4) : many;
    }
  }

  static constexpr int kMaxDistinct = 6;
  static constexpr int kMaxCopies = 600;

  const Space& space_;
  Random& random_;
  Candidate& candidate_;
  List<Argument, kMaxArguments>& arguments_;
};

}  // namespace opcov::search
