// Reads integer inputs whose values are known when the launch is planned.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "log/log.h"

namespace Ops::Base {

using namespace ge;

bool GetConstInt(const gert::KernelContext* context, int64_t index, int64_t& value);
bool GetConstIntToShape(const gert::KernelContext* context, int64_t index, gert::Shape& shape);

template <typename T>
bool GetConstInt(const gert::KernelContext* context, int64_t index, T& value) {
  int64_t wide = 0;
  const bool found = GetConstInt(context, index, wide);
  value = found ? static_cast<T>(wide) : value;
  return found;
}

template <typename Context>
bool GetConstIntToShape(const Context* context, int64_t index, gert::Shape& shape) {
  return GetConstIntToShape(static_cast<const gert::KernelContext*>(context), index, shape);
}

template <typename Element>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  const Element* values = tensor->GetData<Element>();
  if (values == nullptr) return false;
  shape.SetScalar();
  for (int64_t index = 0; index < tensor->GetShapeSize(); ++index) shape.AppendDim(values[index]);
  return true;
}

}  // namespace Ops::Base
