// What an API that is generated from an OpDef calls.
#pragma once

#include "opdev/op_executor.h"

namespace opcov::host {

// The whole first phase. The arguments are those that the OpDef of `type` has in that version.
aclnnStatus PlanFromOpDef(const char* api, const char* type, uint32_t version,
                          op::OpArgContext* arguments, uint64_t* workspaceSize,
                          aclOpExecutor** executor);

}  // namespace opcov::host
