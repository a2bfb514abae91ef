// Mends a refused call from the operator's own message, which tends to say what it got and what
// it expected: "[2, 3] is not equal to [2, 1]", or "must be 4, but is 5".
#pragma once

#include <cctype>

#include "space.h"

namespace opcov::search {

class Repair {
 public:
  explicit Repair(const char* message) {
    bool in_brackets = false;
    Shape shape;
    for (const char* at = message; at != nullptr && *at != 0; ++at) {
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

 private:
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
};

}  // namespace opcov::search
