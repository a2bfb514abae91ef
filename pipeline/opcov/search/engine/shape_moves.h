// Changes of shape. Most are made to all related arguments alike, to keep a valid call valid.
// Axes are counted from the last one, as in broadcasting.
#pragma once

#include "space.h"

namespace opcov::search {

class ShapeMoves {
 public:
  ShapeMoves(const Space& space, Random& random, Candidate& candidate)
      : space_(space), random_(random), candidate_(candidate) {
    for (Argument& argument : candidate.arguments) {
      if (argument.kind == kIntegers) arrays_.Append(&argument);
      if (argument.kind != kTensor) continue;
      tensors_.Append(&argument);
      const bool follows = argument.recipe.rule != 0 || space.IsInferred(candidate, argument);
      if (!follows) free_.Append(&argument);
    }
    if (free_.size == 0) free_ = tensors_;
  }

  bool HasTensors() const { return tensors_.size > 0; }
  Argument& AnyTensor() { return *random_.Pick(tensors_); }
  Argument& Lead() { return *random_.Pick(free_); }

  void Resize() {
    const Shape& lead = Lead().shape;
    if (lead.size == 0) return InsertAxis();
    const int back = random_.Between(1, lead.size);
    const int64_t near = std::max<int64_t>(random_.Near(lead.end()[-back]), 1);
    const int64_t roll = random_.Below(100);
    SetSize(lead, back, roll < 1 ? 0 : roll < 6 ? 1 : roll < 36 ? random_.Size(space_) : near);
  }

  void ResizeAll() {
    const Shape& lead = Lead().shape;
    for (int back = 1; back <= lead.size; ++back) {
      SetSize(lead, back,
              random_.Below(lead.size) < 2 ? random_.Size(space_) : random_.Between(1, 4));
    }
  }

  // Gives one axis that length, or the whole tensor so many elements.
  void ResizeTo(int64_t size) {
    const Shape& lead = Lead().shape;
    if (lead.size == 0) return InsertAxis();
    const int chosen = random_.OneIn(2) ? 1 : random_.Between(1, lead.size);
    const bool alone = random_.OneIn(2);
    for (int back = 1; alone && back <= lead.size; ++back) {
      if (back != chosen) SetSize(lead, back, 1);
    }
    SetSize(lead, chosen, size);
  }

  void Shorten() {
    const Shape& lead = Lead().shape;
    if (lead.size == 0) return;
    const int back = random_.Between(1, lead.size);
    const int64_t size = lead.end()[-back], less = std::max<int64_t>(size >> random_.Below(24), 1);
    SetSize(lead, back, std::max<int64_t>(random_.OneIn(6) ? less : size - less, 1));
  }

  void SwapAxes() {
    const int rank = Lead().shape.size;
    if (rank < 2) return;
    const int first = random_.Between(1, rank), second = random_.Between(1, rank);
    for (Argument* tensor : tensors_) {
      if (tensor->shape.size < std::max(first, second)) continue;
      std::swap(tensor->Dense().end()[-first], tensor->shape.end()[-second]);
    }
  }

  void InsertAxis() {
    const int rank = Lead().shape.size, back = random_.Between(0, rank);
    if (rank >= space_.max_rank) return;
    const int64_t size = random_.OneIn(3) ? random_.Size(space_) : random_.Between(1, 3);
    for (Argument* tensor : tensors_) {
      Shape& shape = tensor->shape;
      if (back > shape.size || shape.size >= space_.max_rank || IsAside(shape, rank)) continue;
      tensor->Dense().Insert(shape.size - back, size);
    }
    for (Argument* array : arrays_) {
      Shape& items = array->shape;
      if (items.size == 0 || items.size % std::max(rank, 1) != 0 || random_.OneIn(4)) continue;
      if (space_.Of(candidate_, *array).axis) {
        items.Insert(random_.Between(0, items.size), rank);
      } else if (items.size == rank) {
        items.Insert(rank - back, random_.OneIn(2) ? size : random_.Pick(items));
      } else if (items.size == 2 * rank) {
        for (int side = 0; side < 2; ++side) items.Insert(2 * back, random_.Pick(items));
      }
    }
  }

  // With `merge`, the axis after it takes up its length.
  void EraseAxis(bool merge) {
    const int rank = Lead().shape.size, back = random_.Between(1, std::max(rank, 1));
    for (Argument* tensor : tensors_) {
      Shape& shape = tensor->shape;
      if (back > shape.size || IsAside(shape, rank)) continue;
      if (merge && back > 1) shape.end()[1 - back] *= shape.end()[-back];
      tensor->Dense().Erase(shape.size - back);
    }
    const auto renumber = [&](int64_t& axis) {
      axis += axis > rank - back ? -1 : axis < -back ? 1 : 0;
    };
    for (Argument& argument : candidate_.arguments) {
      const bool axis = space_.Of(candidate_, argument).axis;
      Shape& items = argument.shape;
      if (argument.kind == kInteger && axis) renumber(argument.number.whole);
      if (argument.kind != kIntegers || rank == 0) continue;
      if (axis) {
        items.size = std::remove(items.begin(), items.end(), rank - back) - items.begin();
        std::for_each(items.begin(), items.end(), renumber);
      } else if (items.size == rank) {
        items.Erase(rank - back);
      } else if (items.size == 2 * rank) {
        for (int side = 0; side < 2; ++side) items.Erase(2 * back - 2);
      }
    }
  }

  // Makes one tensor broadcast, disagree with the others, or agree with them again.
  void Reshape(Argument& tensor) {
    tensor.recipe = {};
    Shape& shape = tensor.Dense();
    const int64_t roll = random_.Below(shape.size > 0 ? 12 : 5);
    if (roll < 2) {
      shape = AnyTensor().shape;
    } else if (roll == 2) {
      shape = random_.OneIn(2) ? Shape{} : Shape{1};
    } else if (roll == 3) {
      while (shape.size < space_.max_rank) shape.Insert(0, 1);
    } else if (roll == 4) {
      if (shape.size < space_.max_rank) shape.Insert(random_.Between(0, shape.size), 1);
    } else if (roll == 5) {
      shape.Erase(random_.OneIn(2) ? 0 : random_.Below(shape.size));
    } else {
      random_.Pick(shape) = roll < 9 ? 1 : roll < 11 ? random_.Below(4) : random_.Size(space_);
    }
  }

  void ChangeLayout(Argument& tensor) {
    const int64_t roll = random_.Below(6);
    if (roll < 2) {
      const int64_t format = random_.OneIn(4) ? kFormatNd : random_.Pick(space_.formats);
      for (Argument* each : tensors_) {
        if (each == &tensor || roll == 0) each->format = format;
      }
      return;
    }
    const Shape& shape = tensor.Dense();
    tensor.offset = roll == 2 ? random_.Below(2) * 8 : 0;
    const int rank = tensor.strides.size = roll >= 4 ? shape.size : 0;
    // Either every other element, or the axes stored in reverse order.
    int64_t step = roll == 4 ? 2 : 1;
    for (int place = 0; place < rank; ++place) {
      const int axis = roll == 4 ? rank - 1 - place : place;
      tensor.strides[axis] = step;
      step *= std::max<int64_t>(shape[axis], 1);
    }
  }

 private:
  // A single value beside larger tensors, such as a seed, mostly stays one.
  bool IsAside(const Shape& shape, int rank) {
    return shape.size < rank && (shape.size == 0 || shape == Shape{1}) && !random_.OneIn(4);
  }

  // A length is shared by the same axis of other tensors, or by any axis or item of that length,
  // or else the same axis of other tensors differs from it by a sum or a factor.
  void SetSize(const Shape& lead, int back, int64_t size) {
    const int64_t old = lead.end()[-back], roll = random_.Below(10);
    for (Argument* tensor : tensors_) {
      Shape& shape = tensor->shape;
      if (roll < 2 && old > 1) {
        std::replace(tensor->Dense().begin(), shape.end(), old, size);
      } else if (back <= shape.size) {
        const int64_t own = shape.end()[-back];
        const int64_t scaled = old > 0 && own % old == 0 ? own / old * size : own;
        const int64_t shifted = std::max<int64_t>(own + size - old, 0);
        const int64_t next = own == old             ? size
                             : own == 1 || roll > 3 ? own
                             : roll == 2            ? scaled
                                                    : shifted;
        if (next != own) tensor->Dense().end()[-back] = next;
      }
    }
    for (Argument* array : arrays_) {
      if (space_.Of(candidate_, *array).axis || old < 2 || random_.OneIn(3)) continue;
      std::replace(array->shape.begin(), array->shape.end(), old, size);
    }
  }

  const Space& space_;
  Random& random_;
  Candidate& candidate_;
  List<Argument*, kMaxArguments> tensors_, free_, arrays_;
};

}  // namespace opcov::search
