// Broadcasting and views.
#pragma once

#include "opdev/data_type_utils.h"

namespace op {

bool BroadcastInferShape(const Shape& first, const Shape& second, Shape& result);
bool CheckBroadcastShape(const Shape& first, const Shape& second);
void ToShape(const int64_t* dims, uint64_t rank, Shape& shape);
ShapeVector ToShapeVector(const Shape& shape);
void ToContiguousStrides(const Shape& shape, Strides& strides);
ge::AscendString ToString(const Shape& shape);

bool IsContiguous(const aclTensor* tensor);
// Whether the view stays inside its storage.
bool Validate(const aclTensor* tensor);

}  // namespace op
