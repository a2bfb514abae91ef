#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace opcov::host {

// The value of an operator's attribute.
using AttrValue =
    std::variant<bool, int64_t, float, double, std::string, std::vector<bool>, std::vector<int64_t>,
                 std::vector<float>, std::vector<std::string>, std::vector<std::vector<int64_t>>>;

}  // namespace opcov::host
