// Launches on the AI CPU. A checkout's unit tests replace this header.
#pragma once

#include <set>

#include "opdev/op_executor.h"

namespace op::internal {

// The toolkit keeps an operator's AI CPU tasks in a static object of this type.
struct AicpuTaskSpace {
  AicpuTaskSpace(const std::string& type, ge::UnknowShapeOpType shapes = ge::DEPEND_IN_SHAPE,
                 bool fromTensorFlow = false);
  ~AicpuTaskSpace();
  void SetRef(size_t index, bool isInput = true);
};

aclnnStatus QueueOnAiCpu(uint32_t type, aclOpExecutor* executor,
                         const FVector<std::string>& attributeNames, OpArgContext* arguments);

}  // namespace op::internal

#define OP_ATTR_NAMES ::op::FVector<std::string>

#define ADD_TO_LAUNCHER_LIST_AICPU(type, attributeNames, ...)                               \
  ({                                                                                        \
    auto* opcovArguments = op::GetOpArgContext(__VA_ARGS__);                                \
    op::internal::QueueOnAiCpu(type##OpTypeId(), executor, attributeNames, opcovArguments); \
  })
