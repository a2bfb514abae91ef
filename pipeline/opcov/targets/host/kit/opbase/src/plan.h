// The result of a first-phase call. A plan holds no addresses, so the cache can share it.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "kernels/src/kernel.h"

namespace opcov::host {

struct Operand {
  Layout layout;
  aclTensor::Memory memory;
  // The index of the caller's tensor, or the offset in the workspace.
  uint64_t place = 0;
  std::vector<unsigned char> constant;
};

struct Step {
  const Kernel* kernel;
  Route route;
  std::vector<Operand> inputs;
  Operand output;
  std::vector<Attribute> attributes;
};

struct Plan {
  std::vector<Step> steps;
  // The workspace starts with the intermediate tensors; what tiling asked for follows.
  uint64_t tensorBytes = 0;
  uint64_t tilingBytes = 0;
  Route route = Route::kNone;
  int64_t tilingKey = -1;
  bool cacheable = true;
};

struct ExecutorState {
  std::shared_ptr<Plan> plan;
  // The data of the caller's tensors, inputs first.
  std::vector<void*> addresses;
  size_t inputCount = 0;
  bool repeatable = false;

  // Used only while planning.
  std::vector<const aclTensor*> callerTensors;
  std::vector<std::unique_ptr<aclTensor>> ownTensors;
  std::map<const aclTensor*, uint64_t> workspaceOffsets;
};

// Starts an executor from the arguments of this thread's first-phase call.
void AdoptArguments(ExecutorState& state);
// Ends that call: records its plan, and caches it if it may be reused.
void FinishPlanning(const ExecutorState& state);
aclOpExecutor* HandToCaller(aclOpExecutor* executor);

Operand Resolve(ExecutorState& state, const aclTensor* tensor);
aclnnStatus QueueStep(aclOpExecutor* executor, const Kernel& kernel, Route route,
                      const LaunchArguments& arguments);

// Runs the vendor package's tiling for the operator type, if it has one.
aclnnStatus RunTiling(const char* type, const LaunchArguments& arguments, Plan& plan);
void LoadVendorTiling();

}  // namespace opcov::host
