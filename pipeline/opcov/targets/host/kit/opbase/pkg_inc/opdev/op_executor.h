// The executor collects launches in the first phase of a call and runs them in the second.
#pragma once

#include <memory>

#include "opdev/common_types.h"
#include "opdev/op_log.h"

namespace opcov::host {
struct ExecutorState;
}

struct aclOpExecutor {
  aclOpExecutor();
  ~aclOpExecutor();

  // The executor owns the tensors that it makes.
  aclTensor* AllocTensor(const op::Shape& shape, op::DataType type,
                         op::Format format = op::Format::FORMAT_ND);
  aclTensor* AllocTensor(op::DataType type, op::Format storageFormat, op::Format originFormat);
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset);
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape,
                        const op::Shape& storageShape, const op::Strides& strides, int64_t offset);
  const aclTensor* ConvertToTensor(const int64_t* values, uint64_t count, op::DataType type);
  const aclTensor* ConvertToTensor(const aclScalar* value, op::DataType type);
  uint64_t GetWorkspaceSize() const;

  std::unique_ptr<opcov::host::ExecutorState> state;
};

class UniqueExecutor {
 public:
  UniqueExecutor();
  UniqueExecutor(const UniqueExecutor&) = delete;
  ~UniqueExecutor();

  aclOpExecutor* get() const { return executor_; }
  aclOpExecutor* operator->() const { return executor_; }
  // Hands the executor to the caller, and its plan to the cache.
  void ReleaseTo(aclOpExecutor** executor);

 private:
  aclOpExecutor* executor_;
};

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream);
