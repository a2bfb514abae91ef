#pragma once

#include <iostream>
#include <limits>

namespace ge {

template <typename Left, typename Right, typename Result>
bool MulOverflow(Left left, Right right, Result& product) {
  return __builtin_mul_overflow(left, right, &product);
}

template <typename Left, typename Right, typename Result>
bool AddOverflow(Left left, Right right, Result& sum) {
  return __builtin_add_overflow(left, right, &sum);
}

}  // namespace ge
