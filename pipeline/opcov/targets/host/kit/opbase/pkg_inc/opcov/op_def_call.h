// What an API that is generated from an OpDef calls.
#pragma once

#include "opdev/op_executor.h"

namespace opcov::host {

// The whole first phase. The arguments are in the order of the OpDef of `type`.
aclnnStatus PlanFromOpDef(const char* api, const char* type, op::OpArgContext* arguments,
                          uint64_t* workspaceSize, aclOpExecutor** executor);

}  // namespace opcov::host
