// Mends a refused call from the operator's own message, which tends to say what it got and what
// it expected: "[2, 3] is not equal to [2, 1]", or "must be 4, but is 5".
#pragma once

#include <cctype>

#include "launch_moves.h"

namespace opcov::search {

class Repair {
 public:
  explicit Repair(const char* message) {
    bool in_brackets = false;
    Shape shape;
    for (const char* at = message; at != nullptr && *at != 0; ++at) {
      if (std::isalnum(*at) || *at == '_') {
        if (*at != '_') words_ += std::tolower(*at);
      } else if (words_.back() != ' ') {
        words_ += ' ';
      }
      const bool starts_word = at == message || !(std::isalnum(at[-1]) || at[-1] == '_');
      if (starts_word && std::isdigit(at[*at == '-'])) {
        char* end;
        shape.Append(std::strtoll(at, &end, 10));
        numbers_.Append(shape.end()[-1]);
        at = end - 1;
      } else if (*at == ']' && in_brackets) {
        shapes_.Append(shape);
        in_brackets = false;
      } else if (*at != ',' && *at != ' ') {
        in_brackets = *at == '[';
        shape.size = 0;
      }
    }
  }

  // Returns whether the message names something that the candidate has.
  bool Apply(Random& random, Candidate& candidate) {
    return (!random.OneIn(4) && SwapShape(random, candidate)) || SwapNumber(random, candidate);
  }

  // A message about a launch often names the argument and what it must be: "gamma must be 1D".
  bool ApplyToNamed(const Space& space, Random& random, Candidate& candidate) {
    Argument* named = nullptr;
    int seen = 0;
    for (Argument& argument : candidate.arguments) {
      if (Names(space.Of(candidate, argument).name) && random.OneIn(++seen)) named = &argument;
    }
    if (named == nullptr) return false;
    const bool told = numbers_.size > 0 && !named->null && !random.OneIn(3);
    const int64_t number = told ? random.Pick(numbers_) : 0;
    if (told && named->kind == kInteger) {
      named->number.whole = number;
    } else if (told && named->kind == kTensor && number >= 0 && number <= space.max_rank &&
               number != named->shape.size && !random.OneIn(4)) {
      SetRank(random, candidate, *named, number);
    } else if (told && named->kind == kTensor && named->shape.size > 0) {
      random.Pick(named->shape) = number;
      named->recipe = {};
    } else if (named->kind == kText) {
      named->shape = random.Pick(space.texts);
    } else {
      LaunchMoves(space, random, candidate).Change(*named);
    }
    return true;
  }

 private:
  // Also as the start of a variable, such as xShape, if the name is long enough to tell.
  bool Names(const std::string& name) const {
    const auto has = [&](const char* ending) {
      return words_.find(' ' + name + ending) != std::string::npos;
    };
    return name.size() > 3 ? has("") : has(" ") || has("shape") || has("dim");
  }

  // The later arguments come first, since outputs stand last.
  bool SwapShape(Random& random, Candidate& candidate) {
    for (int place = candidate.arguments.size - 1; place >= 0 && shapes_.size > 1; --place) {
      Argument& tensor = candidate.arguments[place];
      const int got = std::find(shapes_.begin(), shapes_.end(), tensor.shape) - shapes_.begin();
      if (tensor.kind != kTensor || got == shapes_.size || random.OneIn(8)) continue;
      const Shape& wanted = shapes_[(got + random.Between(1, shapes_.size - 1)) % shapes_.size];
      if (wanted == tensor.shape) continue;
      tensor.Dense() = wanted;
      tensor.recipe = {};
      return true;
    }
    return false;
  }

  bool SwapNumber(Random& random, Candidate& candidate) {
    for (int tries = 0; tries < 4 && numbers_.size > 1; ++tries) {
      const int64_t got = random.Pick(numbers_), wanted = random.Pick(numbers_);
      int64_t* chosen = nullptr;
      Argument* owner = nullptr;
      int seen = 0;
      for (Argument& argument : candidate.arguments) {
        const auto consider = [&](int64_t& number) {
          if (number != got || !random.OneIn(++seen)) return;
          chosen = &number;
          owner = &argument;
        };
        if (argument.kind == kInteger) consider(argument.number.whole);
        if (argument.kind != kTensor && argument.kind != kIntegers) continue;
        for (int64_t& item : argument.shape) consider(item);
      }
      if (chosen == nullptr || got == wanted) continue;
      *chosen = wanted;
      owner->Dense();
      owner->recipe = {};
      return true;
    }
    return false;
  }

  List<Shape, 6> shapes_;
  Shape numbers_;
  std::string words_ = " ";  // As parameters' names are spelt.
};

}  // namespace opcov::search
