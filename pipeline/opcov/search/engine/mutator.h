// Turns one candidate into a nearby one, inside the operator's input space.
#pragma once

#include "cost.h"
#include "launch_moves.h"
#include "relations.h"
#include "shape_moves.h"
#include "value_moves.h"

namespace opcov::search {

class Mutator {
 public:
  // What was done to a candidate. The last three have the parameter's number added to them.
  enum Move {
    kScramble,
    kChangeTypes,
    kResize,
    kSwapAxes,
    kInsertAxis,
    kEraseAxis,
    kChangeLayout,
    kChooseRecipe,
    kRepair,
    kToBoundary,
    kToggle,
    kChangeValue = kMaxArguments,
    kToggleNull = 2 * kMaxArguments + 2,  // The two result pointers have negative numbers.
    kReshape = 3 * kMaxArguments,
  };
  static constexpr int kMoves = 4 * kMaxArguments;

  Mutator(const Space& space, Random& random, Candidate& candidate)
      : space_(space),
        random_(random),
        candidate_(candidate),
        values_(space, random, candidate),
        relations_(space, random, candidate),
        launches_(space, random, candidate) {}

  // Returns the move.
  int Step() {
    if (space_.OfLaunches() && random_.OneIn(4)) return ChangeLaunch();
    ShapeMoves shapes(space_, random_, candidate_);
    const int64_t roll = random_.Below(shapes.HasTensors() ? 100 : 30);
    if (roll < 28) {
      const int place = DrawPlace(), parameter = candidate_.arguments[place].parameter;
      if (KeepsToOpDef() && candidate_.arguments[place].kind == kTensor) return ChangeLaunch();
      values_.Change(place);
      return kChangeValue + parameter;
    }
    if (roll < 30) return space_.OfLaunches() ? ChangeLaunch() : kToggleNull + values_.ToggleNull();
    if (roll < 39) {
      ChangeTypes();
      return kChangeTypes;
    }
    if (roll < 90) return ChangeShapes(shapes, roll);
    Argument& tensor = roll < 94 ? shapes.Lead() : shapes.AnyTensor();
    if (roll < 97) {
      shapes.Reshape(tensor);
      return kReshape + tensor.parameter;
    }
    relations_.Choose(random_.Pick(candidate_.arguments), roll == 99);
    return kChooseRecipe;
  }

  // Draws the rank, the lengths, the dtype and the attributes anew.
  void Scramble() {
    if (ShapeMoves shapes(space_, random_, candidate_); shapes.HasTensors()) {
      for (int64_t more = random_.Between(-3, 3); more != 0; more += more > 0 ? -1 : 1) {
        if (!random_.OneIn(2)) continue;
        if (more > 0) {
          shapes.InsertAxis();
        } else {
          shapes.EraseAxis(false);
        }
      }
      shapes.ResizeAll();
    }
    ChangeTypes();
    for (int place = 0; place < candidate_.arguments.size; ++place) {
      const Kind kind = candidate_.arguments[place].kind;
      if (kind != kTensor && kind != kType && random_.OneIn(2)) values_.Change(place);
    }
  }

  // To a few times `count` elements, or one more or less. It may count bytes.
  void ToBoundary(int64_t count, int64_t blocks) {
    ShapeMoves shapes(space_, random_, candidate_);
    if (!shapes.HasTensors()) return;
    const int64_t times = random_.OneIn(4) ? blocks + random_.Below(2) : random_.Between(1, 3);
    const int64_t unit = random_.OneIn(4) ? count >> random_.Between(1, 2) : count;
    shapes.ResizeTo(std::max<int64_t>(unit * times + random_.Between(-1, 1), 1));
  }

  // A step that is likely to lower the cost.
  void Simplify() {
    ShapeMoves shapes(space_, random_, candidate_);
    const int64_t roll = random_.Below(shapes.HasTensors() ? 20 : 8);
    if (roll < 5) {
      values_.Simplify(random_.Below(candidate_.arguments.size));
    } else if (roll < 7) {
      Step();
    } else if (roll < 8) {
      values_.ChangeTypes(space_.tensor_types[0]);
    } else if (roll < 11) {
      shapes.EraseAxis(random_.OneIn(2));
    } else {
      shapes.Shorten();
    }
  }

  // Derives the shapes that have a recipe. Returns whether the candidate lies inside the space.
  bool Finish() {
    if (!Fits()) return false;
    relations_.Follow();
    if (!Fits()) return false;
    if (space_.OfLaunches()) return launches_.Conform();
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
  bool KeepsToOpDef() const { return space_.OfLaunches() && candidate_.conforms; }

  void ChangeTypes() {
    if (KeepsToOpDef()) return launches_.ChooseCombination();
    values_.ChangeTypes(random_.Pick(space_.tensor_types));
  }

  int ChangeLaunch() {
    if (random_.OneIn(8)) {
      launches_.Toggle();
      return kToggle;
    }
    Argument* argument = &random_.Pick(candidate_.arguments);
    for (int tries = 0; tries < 4 && space_.IsInferred(candidate_, *argument); ++tries) {
      argument = &random_.Pick(candidate_.arguments);
    }
    launches_.Change(*argument);
    return kReshape + argument->parameter;
  }

  Move ChangeShapes(ShapeMoves& shapes, int64_t roll) {
    if (roll < 73 || (roll >= 86 && KeepsToOpDef())) {
      shapes.Resize();
      return kResize;
    }
    if (roll < 76) {
      shapes.SwapAxes();
      return kSwapAxes;
    }
    if (roll < 81) {
      shapes.InsertAxis();
      return kInsertAxis;
    }
    if (roll < 86) {
      shapes.EraseAxis(random_.OneIn(4));
      return kEraseAxis;
    }
    shapes.ChangeLayout(shapes.AnyTensor());
    return kChangeLayout;
  }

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
  LaunchMoves launches_;
};

}  // namespace opcov::search
