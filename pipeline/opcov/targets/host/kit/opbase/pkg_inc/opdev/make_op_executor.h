// The macros that infer shapes and queue launches. A checkout's unit tests replace this header.
#pragma once

#include <set>

#include "opdev/op_executor.h"
#include "opdev/platform.h"

// Operator sources rely on the toolkit's header doing this.
using namespace std;

#define CREATE_EXECUTOR() UniqueExecutor(__func__)

#define INFER_SHAPE(type, ...)                                                              \
  ({                                                                                        \
    aclnnStatus opcovStatus = ACLNN_ERR_PARAM_NULLPTR;                                      \
    if (auto* opcovArguments = op::GetOpArgContext(__VA_ARGS__)) {                          \
      auto& opcovLists = opcovArguments->lists;                                             \
      opcovStatus = InferShape(type##OpTypeId(), opcovLists[op::OP_INPUT_ARG],              \
                               opcovLists[op::OP_OUTPUT_ARG], opcovLists[op::OP_ATTR_ARG]); \
      op::DestroyOpArgContext(opcovArguments);                                              \
    }                                                                                       \
    opcovStatus;                                                                            \
  })

#define ADD_TO_LAUNCHER_LIST_AICORE(type, ...)                                    \
  ({                                                                              \
    auto* opcovArguments = op::GetOpArgContext(__VA_ARGS__);                      \
    CreatAiCoreKernelLauncher(#type, type##OpTypeId(), executor, opcovArguments); \
  })

#define ADD_TO_LAUNCHER_LIST_DSA(type, ...)                                                    \
  do {                                                                                         \
    auto* opcovArguments = op::GetOpArgContext(__VA_ARGS__);                                   \
    CreatDSAKernelLauncher(#type, type##OpTypeId(), type##TaskType, executor, opcovArguments); \
  } while (false)
