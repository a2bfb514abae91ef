// Makes a candidate's call as a generated test would, but with no tensor data.
#pragma once

#include <cstring>

#include "call.h"
#include "candidate.h"
#include "opcov/host.h"

namespace opcov::search {

inline aclTensor* CreateTensor(const Argument& argument) {
  const Shape& shape = argument.shape;
  int64_t strides[kMaxRank], step = 1, span = argument.offset + 1;
  bool dense = argument.offset == 0 && argument.storage < 0;
  for (int axis = shape.size - 1; axis >= 0; --axis) {
    strides[axis] = argument.strides.size > 0 ? argument.strides[axis] : step;
    dense = dense && strides[axis] == step;
    span += (shape[axis] - 1) * strides[axis];
    step *= std::max<int64_t>(shape[axis], 1);
  }
  if (argument.Count() == 0) span = argument.offset;
  if (argument.storage >= 0) span = argument.storage;
  static char address;
  return aclCreateTensor(shape.items, shape.size, static_cast<aclDataType>(argument.value.type),
                         strides, argument.offset, static_cast<aclFormat>(argument.format),
                         dense ? shape.items : &span, dense ? shape.size : 1, &address);
}

inline Passed Create(const Argument& argument) {
  Passed passed{};
  Value value = argument.value;
  const auto type = static_cast<aclDataType>(value.type);
  if (argument.null) return passed;
  if (argument.kind == kTensor) {
    passed.tensor = CreateTensor(argument);
  } else if (argument.kind == kScalar) {
    passed.scalar = aclCreateScalar(value.bits, type);
  } else if (argument.kind == kType) {
    passed.type = type;
  } else {
    std::memcpy(&passed, value.bits, sizeof passed);
  }
  return passed;
}

// Returns the status of the first phase.
inline aclnnStatus Invoke(const Candidate& candidate) {
  const auto& arguments = candidate.arguments;
  Passed passed[kMaxArguments];
  std::transform(arguments.begin(), arguments.end(), passed, Create);
  const Phases& phases = kPhases[candidate.api];
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  opcovHostForgetLastPlan();
  const aclnnStatus status =
      phases.plan(passed, candidate.null_workspace_size ? nullptr : &workspace_size,
                  candidate.null_executor ? nullptr : &executor);
  if (status == 0 && executor != nullptr) {
    // Without an executor the operator's second phase runs, and the runtime starts no kernel.
    if (candidate.launch) phases.launch(nullptr, 0, nullptr, nullptr);
    aclDestroyAclOpExecutor(executor);
  }
  for (int index = 0; index < arguments.size; ++index) {
    if (arguments[index].kind == kTensor) aclDestroyTensor(passed[index].tensor);
    if (arguments[index].kind == kScalar) aclDestroyScalar(passed[index].scalar);
  }
  return status;
}

}  // namespace opcov::search
