// What the engine shares with the generated code that calls one operator's APIs.
#pragma once

#include <cstdint>

#include "aclnn/acl_meta.h"

namespace opcov::search {

// One argument, in the member that its C type calls for.
union Passed {
  aclTensor* tensor;
  aclScalar* scalar;
  aclTensorList* tensors;
  aclScalarList* scalars;
  aclIntArray* integers;
  aclFloatArray* reals;
  aclBoolArray* flags;
  char* text;
  aclDataType type;
  int64_t integer;
  bool flag;
  double real;
};

// The two phases of an aclnn call.
struct Phases {
  aclnnStatus (*plan)(const Passed*, uint64_t* workspace_size, aclOpExecutor** executor);
  aclnnStatus (*launch)(void* workspace, uint64_t size, aclOpExecutor*, aclrtStream);
};

// In the order of the operator's description. An engine for launches has none.
extern const Phases kPhases[] __attribute__((weak));

}  // namespace opcov::search
