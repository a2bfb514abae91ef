// Running sums along one axis. `out` has the shape of `self`, whose rank is at most 8.
#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

// Casts `self` to `dtype`, which must be the dtype of `out`, and then sums.
aclnnStatus aclnnCumsumGetWorkspaceSize(const aclTensor* self, int64_t dim, aclDataType dtype,
                                        aclTensor* out, uint64_t* workspaceSize,
                                        aclOpExecutor** executor);
aclnnStatus aclnnCumsum(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        aclrtStream stream);

// `exclusive` leaves each element out of its own sum, and `reverse` starts from the far end.
// `self` and `out` have the same dtype.
aclnnStatus aclnnCumsumV2GetWorkspaceSize(const aclTensor* self, int64_t dim, bool exclusive,
                                          bool reverse, aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor);
aclnnStatus aclnnCumsumV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                          aclrtStream stream);

}  // extern "C"
