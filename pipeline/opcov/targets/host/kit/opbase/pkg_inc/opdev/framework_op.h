// Copies that need no kernel.
#pragma once

#include "aclnn/acl_meta.h"

namespace op {

const aclTensor* CopyToNpu(const aclTensor* onHost, aclOpExecutor* executor);
const aclTensor* CopyToNpuSync(const aclTensor* onHost, aclOpExecutor* executor);
aclnnStatus CopyNpuToNpu(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor);

}  // namespace op
