// For tests of an API's first phase, which checks and plans but reads no data.
#pragma once

#include <cstdint>
#include <vector>

#include "aclnn/acl_meta.h"

namespace sample {

// A tensor with a shape and a dtype, and no memory.
class Placeholder {
 public:
  Placeholder(const std::vector<int64_t>& shape, aclDataType type);
  Placeholder(const Placeholder&) = delete;
  ~Placeholder();
  operator aclTensor*() const { return tensor_; }

 private:
  aclTensor* tensor_;
};

void Discard(aclOpExecutor* plan);

template <typename FirstPhase, typename... Arguments>
aclnnStatus Plan(FirstPhase call, const Arguments&... arguments) {
  uint64_t workspaceSize = 0;
  aclOpExecutor* plan = nullptr;
  const aclnnStatus status = call(arguments..., &workspaceSize, &plan);
  Discard(plan);
  return status;
}

}  // namespace sample
