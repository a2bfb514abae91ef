// An operator with every kind of parameter, declared in the ways that real headers use.
#pragma once

#include "aclnn/aclnn_base.h"

#define ACLNN_API

#ifdef __cplusplus
extern "C" {
#endif

/** Not a declaration: aclnnStatus aclnnHiddenGetWorkspaceSize(const aclTensor* self); */
ACLNN_API aclnnStatus aclnnMixGetWorkspaceSize(const aclTensorList* tensors,
                                               const aclTensor* biasOptional,
                                               const aclIntArray* shape, const aclScalar* alpha,
                                               const aclDataType dtype, int32_t offset,
                                               /* unused */ uint64_t seed, bool keepDim, float eps,
                                               aclTensor* valuesOut, const aclTensor* indicesOut,
                                               uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMix(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                               aclrtStream stream);

ACLNN_API aclnnStatus aclnnUnmixGetWorkspaceSize(const aclTensor* self,
                                                 const aclFloatArray* weights,
                                                 const aclBoolArray* mask,
                                                 const aclScalarList* scales, char* mode,
                                                 aclTensorList* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnUnmix(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                 aclrtStream stream);

aclnnStatus aclnnInplaceMixGetWorkspaceSize(const aclTensor* selfRef, aclTensor* other,
                                            uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnInplaceMix(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream);

#ifdef __cplusplus
}
#endif
