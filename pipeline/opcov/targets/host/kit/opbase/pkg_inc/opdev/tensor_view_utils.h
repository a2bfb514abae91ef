// How a view lies in its storage.
#pragma once

#include "opdev/common_types.h"

namespace op {

bool IsContiguous(const aclTensor* tensor);
// Whether the view is contiguous in some order of its axes. Several must have the same layout.
bool CanPickViewAsContiguous(const aclTensor* tensor);
bool CanPickViewAsContiguous(std::initializer_list<const aclTensor*> tensors);
// Whether the view stays inside its storage.
bool Validate(const aclTensor* tensor);

}  // namespace op
