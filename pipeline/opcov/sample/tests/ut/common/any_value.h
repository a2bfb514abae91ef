// The value of an attribute.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace Ops::Math {

struct AnyValue {
  template <typename T>
  static AnyValue CreateFrom(const T& value) {
    return {value};
  }

  std::variant<bool, int64_t, float, std::string, std::vector<bool>, std::vector<int64_t>,
               std::vector<float>, std::vector<std::vector<int64_t>>>
      value;
};

}  // namespace Ops::Math
