// Shapes and broadcasting.
#pragma once

#include "opdev/data_type_utils.h"

namespace op {

bool BroadcastInferShape(const Shape& first, const Shape& second, Shape& result);
bool CheckBroadcastShape(const Shape& first, const Shape& second);
void ToShape(const int64_t* dims, uint64_t rank, Shape& shape);
void ToShape(const ShapeVector& dims, Shape& shape);
ShapeVector ToShapeVector(const Shape& shape);
ge::AscendString ToString(const Shape& shape);
ge::AscendString ToString(const Strides& strides);

}  // namespace op
