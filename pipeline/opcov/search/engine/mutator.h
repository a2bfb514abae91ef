// Turns one candidate into a nearby one, inside the operator's input space.
#pragma once

#include <cmath>

#include "candidate.h"
#include "counters.h"
#include "input.h"

namespace opcov::search {

struct Space {
  int max_rank = 0;
  double max_elements = 0;
  double run_elements = 0;  // A candidate with a larger tensor only plans.
  std::vector<int64_t> sizes, formats;
  std::vector<std::vector<std::vector<Value>>> choices;  // By API and parameter.
};

inline std::istream& operator>>(std::istream& in, Space& s) {
  return in >> s.max_rank >> s.max_elements >> s.run_elements >> s.sizes >> s.formats >> s.choices;
}

// Its numbers are the same with every compiler, unlike those of <random>'s distributions.
struct Random {
  uint64_t state = 0;

  int64_t Below(int64_t bound) { return Mix(Mix(0, ++state), 1) % bound; }
  int64_t Between(int64_t low, int64_t high) { return low + Below(high - low + 1); }
  bool OneIn(int chances) { return Below(chances) == 0; }
  template <typename T>
  const T& Pick(const std::vector<T>& items) {
    return items[Below(items.size())];
  }
};

// Axes are counted from the last one, as in broadcasting, so that a change of shape can be made
// to all tensors alike and keep a valid call valid.
class Mutator {
 public:
  Mutator(const Space& space, Random& random, Candidate& candidate)
      : space_(space), random_(random), candidate_(candidate) {
    for (Argument& argument : candidate.arguments) {
      if (argument.kind == kTensor) tensors_.Insert(tensors_.size, &argument);
    }
  }

  void Step() {
    const int64_t roll = random_.Below(100);
    if (roll < 52) return ResizeAxis();
    if (roll < 56) return SwapAxes();
    if (roll < 60) return InsertAxis();
    if (roll < 65) return EraseAxis();
    if (roll < 72) return SetEveryType();
    if (roll < 90) return SetValue(random_.Below(candidate_.arguments.size));
    if (roll < 95) return ReshapeOne(AnyTensor());
    if (roll < 98) return ChangeLayout(AnyTensor());
    ToggleNull();
  }

  // Draws the shape, the type and every attribute anew.
  void Scramble() {
    Shape shape;
    shape.size = random_.Between(1, random_.OneIn(4) ? space_.max_rank : 3);
    for (int64_t& size : shape) size = DrawSize();
    for (Argument* tensor : tensors_) Dense(*tensor) = shape;
    SetEveryType();
    for (int index = 0; index < candidate_.arguments.size; ++index) {
      if (candidate_.arguments[index].kind >= kAxis) SetValue(index);
    }
  }

  // Returns whether the candidate lies inside the space.
  bool Finish() {
    candidate_.launch = true;
    for (Argument* tensor : tensors_) {
      tensor->storage = -1;
      double extent = 1;
      for (int64_t size : tensor->shape) extent *= std::max<int64_t>(size, 1);
      if (extent > space_.max_elements) return false;
      if (tensor->Count() > space_.run_elements) candidate_.launch = false;
    }
    return true;
  }

 private:
  Argument& AnyTensor() { return *tensors_[random_.Below(tensors_.size)]; }

  static Shape& Dense(Argument& tensor) {
    tensor.strides.size = 0;
    return tensor.shape;
  }

  int64_t DrawSize() {
    const int64_t power = int64_t{1} << random_.Below(random_.OneIn(4) ? 28 : 14);
    switch (random_.Below(5)) {
      case 0:
        return random_.Between(1, 64);
      case 1:
        return std::max<int64_t>(1, power + random_.Between(-1, 1));
      case 2:
        if (space_.sizes.empty()) return power;
        return std::max<int64_t>(1, random_.Pick(space_.sizes) + random_.Between(-1, 1));
      default:
        return random_.Between(power, 2 * power);
    }
  }

  int64_t NearSize(int64_t size) {
    switch (random_.Below(6)) {
      case 0:
        return size + random_.Between(-4, 4);
      case 1:
        return size * random_.Between(2, 4);
      case 2:
        return size / random_.Between(2, 4);
      case 3:
        return size + size * random_.Between(-256, 256) / 1024;
      case 4:
        return size + size * random_.Between(-32, 32) / 1024;
      default:
        return size >> 3 << 3;
    }
  }

  void ResizeAxis() {
    const Shape& lead = AnyTensor().shape;
    if (lead.size == 0) return InsertAxis();
    const int back = random_.Between(1, lead.size);
    const int64_t old = lead[lead.size - back];
    int64_t size = random_.OneIn(3) ? DrawSize() : std::max<int64_t>(NearSize(old), 1);
    if (random_.OneIn(200)) size = 0;
    for (Argument* tensor : tensors_) {
      Shape& shape = tensor->shape;
      if (shape.size < back || shape[shape.size - back] != old) continue;
      Dense(*tensor)[shape.size - back] = std::min<double>(size, space_.max_elements + 1);
    }
  }

  void SwapAxes() {
    const int rank = AnyTensor().shape.size;
    if (rank < 2) return;
    const int first = random_.Between(1, rank), second = random_.Between(1, rank);
    for (Argument* tensor : tensors_) {
      Shape& shape = Dense(*tensor);
      if (shape.size < std::max(first, second)) continue;
      std::swap(shape[shape.size - first], shape[shape.size - second]);
    }
  }

  void InsertAxis() {
    const int back = random_.Between(0, AnyTensor().shape.size);
    const int64_t size = random_.OneIn(2) ? DrawSize() : random_.Between(1, 3);
    for (Argument* tensor : tensors_) {
      Shape& shape = Dense(*tensor);
      if (back <= shape.size && shape.size < space_.max_rank) shape.Insert(shape.size - back, size);
    }
  }

  void EraseAxis() {
    const int back = random_.Between(1, std::max(AnyTensor().shape.size, 1));
    for (Argument* tensor : tensors_) {
      if (back <= tensor->shape.size) Dense(*tensor).Erase(tensor->shape.size - back);
    }
  }

  // Makes one tensor broadcast, disagree with the others, or agree with them again.
  void ReshapeOne(Argument& tensor) {
    Shape& shape = Dense(tensor);
    const int64_t roll = shape.size > 0 ? random_.Below(8) : 0;
    if (roll < 2) {
      shape = AnyTensor().shape;
    } else if (roll == 2) {
      shape.Erase(0);
    } else if (roll == 3) {
      shape.size = random_.Below(2);
      shape[0] = 1;
    } else if (roll == 4) {
      while (shape.size < space_.max_rank) shape.Insert(0, 1);
    } else {
      shape[random_.Below(shape.size)] = roll == 5 ? random_.Below(4) : 1;
    }
  }

  void ChangeLayout(Argument& tensor) {
    const int64_t roll = random_.Below(5);
    if (roll == 0) {
      const int64_t format = random_.Pick(space_.formats);
      for (Argument* each : tensors_) {
        if (each == &tensor || random_.OneIn(2)) each->format = format;
      }
      return;
    }
    tensor.offset = roll == 1 ? random_.Below(2) * 8 : 0;
    const int rank = tensor.strides.size = roll >= 3 ? tensor.shape.size : 0;
    // Either every other element, or the axes stored in reverse order.
    uint64_t step = roll == 3 ? 2 : 1;
    for (int place = 0; place < rank; ++place) {
      const int axis = roll == 3 ? rank - 1 - place : place;
      tensor.strides[axis] = step;
      step *= std::max<int64_t>(tensor.shape[axis], 1);
    }
  }

  const std::vector<Value>& Choices(int index) const {
    return space_.choices[candidate_.api][index];
  }

  void SetValue(int index) {
    Argument& argument = candidate_.arguments[index];
    const int rank = std::max(tensors_[0]->shape.size, 1);
    if (argument.kind == kAxis && !random_.OneIn(8)) {
      argument.value.bits[0] = random_.Between(-rank, rank - 1);
    } else if (argument.kind == kScalar && random_.OneIn(2)) {
      SetType(index, argument.value.type);
    } else {
      argument.value = random_.Pick(Choices(index));
    }
  }

  // Picks among the choices that have this type, if there are any.
  void SetType(int index, int type) {
    int seen = 0;
    for (const Value& choice : Choices(index)) {
      if (choice.type == type && random_.OneIn(++seen)) candidate_.arguments[index].value = choice;
    }
  }

  void SetEveryType() {
    const int type = random_.Pick(Choices(tensors_[0] - candidate_.arguments.begin())).type;
    for (int index = 0; index < candidate_.arguments.size; ++index) {
      if (candidate_.arguments[index].kind <= kType) SetType(index, type);
    }
  }

  void ToggleNull() {
    const int index = random_.Between(-2, candidate_.arguments.size - 1);
    if (index < 0) {
      (index == -1 ? candidate_.null_executor : candidate_.null_workspace_size) ^= true;
    } else if (candidate_.arguments[index].kind <= kScalar) {
      candidate_.arguments[index].null ^= true;
    }
  }

  const Space& space_;
  Random& random_;
  Candidate& candidate_;
  List<Argument*, kMaxArguments> tensors_;
};

}  // namespace opcov::search
