// Turns one candidate into a nearby one, inside the operator's input space.
#pragma once

#include "cost.h"
#include "relations.h"
#include "shape_moves.h"
#include "value_moves.h"

namespace opcov::search {

class Mutator {
 public:
  // Step returns a number under this, which stands for what it did and to which parameter.
  static constexpr int kMoves = 4 * kMaxArguments;

  Mutator(const Space& space, Random& random, Candidate& candidate)
      : space_(space),
        random_(random),
        candidate_(candidate),
        values_(space, random, candidate),
        relations_(space, random, candidate) {}

  int Step() {
    ShapeMoves shapes(space_, random_, candidate_);
    const int64_t roll = random_.Below(shapes.HasTensors() ? 100 : 30);
    if (roll < 28) {
      const int place = DrawPlace(), parameter = candidate_.arguments[place].parameter;
      values_.Change(place);
      return kMaxArguments + parameter;
    }
    if (roll < 30) return 2 * kMaxArguments + 2 + values_.ToggleNull();
    if (roll < 39) return values_.ChangeTypes(random_.Pick(space_.tensor_types)), 1;
    if (roll < 73) return shapes.Resize(), 2;
    if (roll < 76) return shapes.SwapAxes(), 3;
    if (roll < 81) return shapes.InsertAxis(), 4;
    if (roll < 86) return shapes.EraseAxis(random_.OneIn(4)), 5;
    if (roll < 90) return shapes.ChangeLayout(shapes.AnyTensor()), 6;
    Argument& tensor = roll < 94 ? shapes.Lead() : shapes.AnyTensor();
    if (roll < 97) return shapes.Reshape(tensor), 3 * kMaxArguments + tensor.parameter;
    relations_.Choose(random_.Pick(candidate_.arguments), roll == 99);
    return 7;
  }

  // Draws the rank, the lengths, the dtype and the attributes anew.
  void Scramble() {
    if (ShapeMoves shapes(space_, random_, candidate_); shapes.HasTensors()) {
      for (int64_t more = random_.Between(-3, 3); more != 0; more += more > 0 ? -1 : 1) {
        if (random_.OneIn(2)) more > 0 ? shapes.InsertAxis() : shapes.EraseAxis(false);
      }
      shapes.ResizeAll();
    }
    values_.ChangeTypes(random_.Pick(space_.tensor_types));
    for (int place = 0; place < candidate_.arguments.size; ++place) {
      const int kind = candidate_.arguments[place].kind;
      if (kind != kTensor && kind != kType && random_.OneIn(2)) values_.Change(place);
    }
  }

  // A step that is likely to lower the cost.
  void Simplify() {
    ShapeMoves shapes(space_, random_, candidate_);
    const int64_t roll = random_.Below(shapes.HasTensors() ? 20 : 8);
    if (roll < 5) return values_.Simplify(random_.Below(candidate_.arguments.size));
    if (roll < 7) return void(Step());
    if (roll < 8) return values_.ChangeTypes(space_.tensor_types[0]);
    if (roll < 11) return shapes.EraseAxis(random_.OneIn(2));
    shapes.Shorten();
  }

  // Derives the shapes that have a recipe. Returns whether the candidate lies inside the space.
  bool Finish() {
    if (!Fits()) return false;
    relations_.Follow();
    if (!Fits()) return false;
    const Bulk bulk = Measure(space_, candidate_);
    candidate_.launch = bulk.elements <= space_.run_elements && bulk.oddity != kExtreme &&
                        !candidate_.null_executor && !candidate_.null_workspace_size;
    // A test can make data only for the dtypes that a scalar can have.
    const auto& plain = space_.scalar_types;
    for (const Argument& argument : candidate_.arguments) {
      candidate_.launch &= std::count(plain.begin(), plain.end(), argument.type) > 0;
    }
    return true;
  }

 private:
  // Attributes are preferred to tensors, whose dtypes have a move of their own.
  int DrawPlace() {
    const int place = random_.Below(candidate_.arguments.size);
    const bool again = candidate_.arguments[place].kind == kTensor;
    return again ? random_.Below(candidate_.arguments.size) : place;
  }

  bool Fits() const {
    for (const Argument& argument : candidate_.arguments) {
      const Parameter& parameter = space_.Of(candidate_, argument);
      const int64_t whole = argument.number.whole;
      if (argument.kind == kInteger && (whole < parameter.lowest || whole > parameter.highest)) {
        return false;
      }
      if (argument.kind != kTensor) continue;
      double extent = 1;
      for (int64_t size : argument.shape)
        extent *= size < 0 ? INFINITY : std::max<int64_t>(size, 1);
      if (extent > space_.max_elements || argument.shape.size > space_.max_rank) return false;
    }
    return true;
  }

  const Space& space_;
  Random& random_;
  Candidate& candidate_;
  ValueMoves values_;
  Relations relations_;
};

}  // namespace opcov::search
