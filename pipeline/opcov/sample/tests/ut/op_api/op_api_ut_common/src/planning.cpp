#include "planning.h"

#include "opdev/op_executor.h"

namespace sample {

Placeholder::Placeholder(const std::vector<int64_t>& shape, aclDataType type)
    : tensor_(aclCreateTensor(shape.data(), shape.size(), type, nullptr, 0, ACL_FORMAT_ND,
                              shape.data(), shape.size(), nullptr)) {}

Placeholder::~Placeholder() { aclDestroyTensor(tensor_); }

void Discard(aclOpExecutor* plan) { delete plan; }

}  // namespace sample
