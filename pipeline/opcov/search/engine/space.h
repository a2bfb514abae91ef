// What the search knows about an operator's parameters, and the numbers that it draws for them.
#pragma once

#include <cmath>
#include <limits>

#include "candidate.h"

namespace opcov::search {

struct Parameter {
  bool output = false;
  bool axis = false;  // Its name says that it holds axes.
  bool optional = false;
  int64_t lowest = 0, highest = 0;
  std::vector<Number> values;  // If there are any, it takes no others.
  // The rest is for an OpDef's.
  std::string name;       // In lower case, and without underscores.
  std::string attribute;  // Its type, if it is no operand.
  bool counts = false;    // It holds the number of tensors in the last list.
  OPCOV_JSON_FIELDS(output, axis, optional, lowest, highest, values, name, attribute, counts)
};

struct TensorType {
  int type = 0;
  int64_t format = kFormatNd;
  OPCOV_JSON_FIELDS(type, format)
};

// One for each parameter.
using Combination = std::vector<TensorType>;

struct OpDef {
  std::string type;
  bool shapes = false, tiling = false;  // Whether the operator has that function.
  std::vector<Combination> combinations;
  OPCOV_JSON_FIELDS(type, shapes, tiling, combinations)
};

struct Space {
  int max_rank = 0;
  double max_elements = 0;
  double run_elements = 0;         // A candidate with a larger tensor only plans.
  std::vector<int64_t> constants;  // Those in the operator's source, and the chip's.
  std::vector<int64_t> formats;
  std::vector<int> tensor_types, scalar_types;  // The usual ones are listed several times.
  std::vector<Number> numbers;
  std::vector<Shape> texts;
  std::vector<std::vector<Parameter>> apis;
  std::vector<OpDef> op_defs;  // If there are any, `apis` holds their parameters.
  OPCOV_JSON_FIELDS(max_rank, max_elements, run_elements, constants, formats, tensor_types,
                    scalar_types, numbers, texts, apis, op_defs)

  bool OfLaunches() const { return !op_defs.empty(); }

  bool IsInferred(const Candidate& candidate, const Argument& argument) const {
    return OfLaunches() && op_defs[candidate.api].shapes && candidate.conforms &&
           Of(candidate, argument).output;
  }

  const Parameter& Of(const Candidate& candidate, const Argument& argument) const {
    return apis[candidate.api][argument.parameter];
  }
};

inline uint64_t Mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29);
}

// Its numbers are the same with every compiler, unlike those of <random>'s distributions.
struct Random {
  uint64_t state = 0;

  int64_t Below(int64_t bound) { return Mix(Mix(0, ++state), 1) % bound; }
  int64_t Between(int64_t low, int64_t high) { return low + Below(high - low + 1); }
  bool OneIn(int64_t chances) { return Below(chances) == 0; }

  template <typename Items>
  auto& Pick(Items& items) {
    return items[Below(items.end() - items.begin())];
  }

  int64_t Size(const Space& space) {
    const int64_t power = int64_t{1} << Below(OneIn(4) ? 33 : 14);
    switch (Below(6)) {
      case 0:
        return Between(1, OneIn(2) ? 8 : 64);
      case 1:
        return std::max<int64_t>(1, power + Between(-1, 1));
      case 2:
        return std::max<int64_t>(1, Pick(space.constants) + (OneIn(2) ? 0 : Between(-1, 1)));
      case 3:
        // A constant may count bytes, or the share of one core.
        return std::max<int64_t>(1, Pick(space.constants) * Between(1, 4) >> Below(4));
      default:
        return Between(power, 2 * power);
    }
  }

  int64_t Near(int64_t size) {
    switch (Below(6)) {
      case 0:
        return size + Between(-4, 4);
      case 1:
        return size * Between(2, 4);
      case 2:
        return size / Between(2, 4);
      case 3:
        return size + size * Between(-256, 256) / 1024;
      case 4:
        return size + size * Between(-32, 32) / 1024;
      default:
        return size >> 3 << 3;
    }
  }

  int64_t Extreme() {
    const int64_t edge = std::numeric_limits<int64_t>::max() >> (OneIn(2) ? 0 : Between(31, 32));
    return OneIn(2) ? edge : -edge - 1;
  }
};

}  // namespace opcov::search
