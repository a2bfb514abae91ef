#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

// `input` and `angle` are fp32 and broadcast to the shape of `out`, which is complex64.
aclnnStatus aclnnPolarGetWorkspaceSize(const aclTensor* input, const aclTensor* angle,
                                       aclTensor* out, uint64_t* workspaceSize,
                                       aclOpExecutor** executor);
aclnnStatus aclnnPolar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                       aclrtStream stream);

}  // extern "C"
