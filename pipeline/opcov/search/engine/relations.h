// Choosing recipes for a candidate's shapes, and following them.
#pragma once

#include "recipes.h"

namespace opcov::search {

class Relations {
 public:
  Relations(const Space& space, Random& random, Candidate& candidate)
      : space_(space), random_(random), candidate_(candidate), arguments_(candidate.arguments) {}

  // Gives the argument one of the recipes that yield its present shape, or with `any`, one of
  // those that apply at all.
  void Choose(Argument& target, bool any) {
    const bool output = space_.Of(candidate_, target).output;
    const bool in_list = target.kind == kTensor && candidate_.Find(target.parameter, kTensorList);
    target.recipe = {};
    if (in_list || (target.kind != kTensor && !(target.kind == kTensorList && output))) return;
    int seen = 0;
    const auto consider = [&](const Recipe& recipe) {
      Deriver deriver(space_, candidate_, recipe);
      Shape shape;
      const bool fits = recipe.rule == kSplit
                            ? deriver.Split(shape) >= 0
                            : deriver.Derive(shape) && (any || shape == target.shape);
      if (fits && random_.OneIn(++seen)) target.recipe = recipe;
    };
    const int parameters = space_.apis[candidate_.api].size();
    // An input that is merely like another is left free, so that it can broadcast.
    for (int source = 0; source < parameters; ++source) {
      const Argument* from = candidate_.Find(source, kTensor);
      if (!output && !any && from && from != &target && from->shape == target.shape) return;
    }
    for (int source = -1; source < parameters; ++source) {
      const Argument* from = candidate_.Find(source, kTensor);
      if (source >= 0 && (!from || source == target.parameter || !Precedes(*from, target)))
        continue;
      for (int variant = 0; variant < kVariants; ++variant) {
        if (target.kind == kTensor && (output || any)) {
          for (int rule = kSame; rule < kListed; ++rule) consider({rule, source, 0, variant});
        }
        for (const Argument& operand : arguments_) {
          if (operand.kind != kInteger && operand.kind != kIntegers) continue;
          if (target.kind == kTensorList) consider({kSplit, source, operand.parameter, variant});
          for (int rule = kListed; rule < kRules && target.kind == kTensor; ++rule) {
            consider({rule, source, operand.parameter, variant});
          }
        }
      }
    }
  }

  // For a call from outside the search, which has no recipes yet.
  void Explain() {
    for (const Argument& argument : arguments_) {
      if (argument.recipe.rule != kFree) return;
    }
    for (Argument& argument : arguments_) Choose(argument, false);
  }

  void Follow() {
    for (int place = 0; place < arguments_.size; ++place) {
      Argument& argument = arguments_[place];
      if (argument.recipe.rule == kFree) continue;
      Deriver deriver(space_, candidate_, argument.recipe);
      Shape shape;
      if (argument.recipe.rule == kSplit) {
        if (const int axis = deriver.Split(shape); axis >= 0) Fill(place, axis, shape);
      } else if (deriver.Derive(shape) && !(shape == argument.shape)) {
        argument.Dense() = shape;
      }
    }
  }

 private:
  // Recipes are followed in the order of the arguments, and nothing follows from an output.
  bool Precedes(const Argument& source, const Argument& target) const {
    return !space_.Of(candidate_, source).output &&
           (source.recipe.rule == kFree || &source < &target);
  }

  void Fill(int list, int axis, const Shape& lengths) {
    Argument piece = *candidate_.Find(arguments_[list].recipe.source, kTensor);
    const int members = candidate_.Members(list);
    if (members > 0) piece.type = arguments_[list + 1].type;
    for (int left = members; left > 0; --left) arguments_.Erase(list + left);
    piece.parameter = arguments_[list].parameter;
    piece.recipe = {};
    for (int index = 0; index < lengths.size; ++index) {
      piece.Dense()[axis] = std::max<int64_t>(lengths[index], 0);
      arguments_.Insert(list + 1 + index, piece);
    }
  }

  const Space& space_;
  Random& random_;
  Candidate& candidate_;
  List<Argument, kMaxArguments>& arguments_;
};

}  // namespace opcov::search
