// What shape inference and tiling both read from the `axes` attribute.
#pragma once

#include "register/op_impl_registry.h"

namespace ops {

inline bool IsReduced(const gert::RuntimeAttrs& attrs, int64_t axis, int64_t rank) {
  const auto* axes = attrs.GetListInt(0);
  for (size_t i = 0; i < axes->GetSize(); ++i) {
    if (axes->GetData()[i] == axis || axes->GetData()[i] == axis - rank) {
      return true;
    }
  }
  return false;
}

}  // namespace ops
