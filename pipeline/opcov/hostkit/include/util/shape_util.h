#pragma once

#include "exe_graph/runtime/shape.h"

namespace Ops::Base {

// The shape itself, or [1] for a scalar.
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

}  // namespace Ops::Base
