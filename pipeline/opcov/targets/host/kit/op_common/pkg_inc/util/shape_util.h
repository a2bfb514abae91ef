#pragma once

#include "exe_graph/runtime/shape.h"

namespace Ops::Base {

inline const gert::Shape kOneElement{1};

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  if (shape.IsScalar()) return kOneElement;
  return shape;
}

}  // namespace Ops::Base
