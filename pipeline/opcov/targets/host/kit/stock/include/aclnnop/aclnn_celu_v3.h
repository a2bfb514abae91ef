#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

// `self` is fp32, fp16 or bf16, and `out` has its dtype and shape. `alpha` is not 0.
aclnnStatus aclnnCeluV3GetWorkspaceSize(const aclTensor* self, double alpha, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnCeluV3(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        aclrtStream stream);

}  // extern "C"
