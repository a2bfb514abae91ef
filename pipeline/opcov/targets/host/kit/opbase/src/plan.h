// The result of a first-phase call. Its addresses are set when it runs, so the cache can share it.
#pragma once

#include <memory>
#include <string>

#include "kernels/src/kernel.h"
#include "opdev/op_executor.h"

struct aclStorage {
  void* address = nullptr;
  int64_t offset = 0;  // In elements.
  bool fromWorkspace = false;
  bool onHost = false;
  std::vector<unsigned char> hostBytes;
  // How far the queued launches reach into a workspace tensor.
  uint64_t usedBytes = 0;
  uint64_t workspaceOffset = 0;
  // The caller's storage, once an inner tensor was pointed at it.
  std::shared_ptr<aclStorage> standsFor;
};

namespace opcov::host {

using Storages = std::vector<std::shared_ptr<aclStorage>>;

struct Buffer {
  enum { kCaller, kWorkspace, kConstant } memory;
  // The index of the caller's storage, or the byte offset in the workspace.
  uint64_t place = 0;
  int64_t offset = 0;
  std::vector<unsigned char> constant;
};

struct Step {
  Launch launch;
  // The buffer of each operand, in the order of ForEachOperand.
  std::vector<size_t> buffers;
  // The first tensor of each output, for a kernel to resize. A plan that may be cached has none.
  std::vector<aclTensor*> outputs;
};

struct Plan {
  std::vector<Step> steps;
  std::vector<Buffer> buffers;
  uint64_t workspaceBytes = 0;
  // Where tiling's workspaces begin. The launches run in turn, so they share that room.
  uint64_t tilingOffset = 0;
  Route route = Route::kNone;
  int64_t tilingKey = -1;
  // The type of a launch that could not be queued. An API may go on regardless.
  const char* refused = nullptr;
  bool repeatable = true;
};

struct ExecutorState {
  std::shared_ptr<Plan> plan;
  Storages arguments;
  // The range of those that the API declares as its outputs.
  std::pair<size_t, size_t> declaredOutputs;
  std::string cacheKey;  // Empty when the plan must not be cached.
  bool handedOver = false;
  bool repeats = false;

  // Used only while planning.
  Storages touched;  // One for each of the plan's buffers.
  uint64_t tilingBytes = 0;
  std::vector<std::shared_ptr<void>> owned;
  op::FVector<uint64_t> workspaceOffsets;
};

// call.cpp: starts an executor from this thread's first-phase call, and ends that call.
void AdoptArguments(ExecutorState& state);
void RecordOutcome(std::shared_ptr<const Plan> plan);
void CachePlan(const ExecutorState& state);
bool IsDeterministic();
// Each records something that this runtime lacks, and the second fails the call because of it.
void NoteGap(const std::string& gap);
aclnnStatus ReportGap(const std::string& gap);

// plan.cpp
Layout LayoutOf(const aclTensor* tensor);
// The index of the tensor's buffer.
size_t Use(ExecutorState& state, const aclTensor* tensor);

// Decides where each buffer lies. It waits to the end, as APIs move tensors after queuing them.
void Seal(ExecutorState& state);

// These do the work of the executor's methods, but never fail on request.
aclTensor* NewTensor(ExecutorState& state, const op::Shape& shape, op::DataType type,
                     op::Format format);
aclTensor* NewView(ExecutorState& state, const aclTensor* tensor, const op::Shape& shape,
                   int64_t offset);
void QueueCopy(ExecutorState& state, const char* name, const aclTensor* from, const aclTensor* to);

// launch.cpp
Step MakeStep(ExecutorState& state, const char* type, Route route, op::OpArgContext& arguments);
// Checks the step against its OpDef and tiles it. False, with a message, if either fails.
bool TileStep(ExecutorState& state, Step& step);
void QueueStep(ExecutorState& state, Step step);

// blocked_formats.cpp: sets the storage shape from the original shape and the two formats.
aclnnStatus DeriveStorageShape(const aclTensor& tensor);

// trace.cpp: the plan is null for a call that was refused.
void Trace(const char* api, const Plan* plan, bool cacheHit);

// run.cpp
void RunPlan(const ExecutorState& state, void* workspace, aclrtStream stream);

// second_phase.cpp: a stale executor must give an error and not a crash.
aclOpExecutor* HandToCaller(aclOpExecutor* executor);
void ForgetExecutor(aclOpExecutor* executor);

}  // namespace opcov::host
