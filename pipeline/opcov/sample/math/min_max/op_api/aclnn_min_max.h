// The least and the greatest value of `self` along the axes in `dims`.
#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

aclnnStatus aclnnMinMaxGetWorkspaceSize(const aclTensor* self, const aclIntArray* dims,
                                        bool keepDim, aclTensor* minOut, aclTensor* maxOut,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnMinMax(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        aclrtStream stream);

}  // extern "C"
