// One first-phase call: its arguments, its outcome and the plan cache.
#include <atomic>
#include <unordered_map>

#include "acl/src/device.h"
#include "opbase/src/experiments.h"
#include "opbase/src/plan.h"
#include "opbase/src/vendors.h"
#include "opcov/host.h"
#include "opdev/op_dfx.h"

namespace opcov::host {
namespace {

constexpr size_t kCacheLimit = 10000;

struct CallOutcome {
  std::shared_ptr<const Plan> plan;  // Null unless the call was accepted.
  bool cacheHit = false;
};

struct Call {
  const char* api = nullptr;  // Null outside a first-phase call.
  std::string key;
  bool cacheable = false;
  Storages storages;
  size_t inputCount = 0;  // Of the storages, which start with the inputs'.
};

struct PlanCache {
  std::mutex mutex;
  std::unordered_map<std::string, std::shared_ptr<Plan>> plans;
};

std::atomic<bool> cacheEnabled{true};
thread_local Call currentCall;
thread_local CallOutcome lastOutcome;
thread_local std::string lastGap;

bool UsesCache() { return cacheEnabled && !IsPosing() && !FailureIsRequested(); }

void NoteShape(const op::Shape& shape) {
  NoteArgument(shape.GetDimNum());
  NoteBytes(&shape[0], shape.GetDimNum() * sizeof(int64_t));
}

void TraceOutcome(const char* api) { Trace(api, lastOutcome.plan.get(), lastOutcome.cacheHit); }

}  // namespace

aclnnStatus CheckResultPointers(const char* api, aclOpExecutor** executor,
                                uint64_t* workspaceSize) {
  lastOutcome = {};
  if (executor != nullptr && workspaceSize != nullptr) return ACLNN_SUCCESS;
  TraceOutcome(api);
  return Fail(ACLNN_ERR_PARAM_NULLPTR, "%s: workspaceSize and executor must not be null", api);
}

PlanningScope::PlanningScope(const char* api) {
  // One API may call another.
  if (currentCall.api == nullptr) {
    RestartFallibleCalls();
    lastGap.clear();
  }
  currentCall.api = api;
  currentCall.cacheable = false;
  currentCall.storages.clear();
  currentCall.key.assign(api, std::strlen(api) + 1);
}

PlanningScope::~PlanningScope() {
  if (currentCall.api != nullptr) TraceOutcome(currentCall.api);
  currentCall.api = nullptr;
  currentCall.cacheable = false;
  currentCall.storages.clear();
}

FunctionScope::FunctionScope(const char* name) { OP_LOGD("entering %s", name); }

FunctionScope::~FunctionScope() = default;

void NoteBytes(const void* bytes, size_t size) {
  if (cacheEnabled) currentCall.key.append(static_cast<const char*>(bytes), size);
}

void NoteArgument(const aclTensor* tensor) {
  NoteArgument(tensor != nullptr);
  if (tensor == nullptr) return;
  Storages& storages = currentCall.storages;
  storages.push_back(tensor->storage_);
  if (!cacheEnabled) return;
  // A plan for one tensor passed twice does not serve two separate tensors.
  NoteArgument(std::find(storages.begin(), storages.end(), tensor->storage_) - storages.begin());
  NoteArgument(tensor->GetDataType());
  NoteArgument(tensor->GetViewOffset());
  NoteArgument(tensor->GetStorageFormat());
  NoteShape(tensor->GetViewShape());
  NoteShape(tensor->GetStorageShape());
  NoteBytes(tensor->viewStrides_.data(), tensor->viewStrides_.size() * sizeof(int64_t));
}

void NoteArgument(const aclScalar* scalar) {
  NoteArgument(scalar != nullptr);
  if (scalar == nullptr) return;
  NoteArgument(scalar->GetDataType());
  NoteBytes(scalar->GetData(), scalar->Size());
}

void NoteArgument(const char* string) {
  NoteArgument(string != nullptr);
  if (string != nullptr) NoteBytes(string, std::strlen(string) + 1);
}

void NoteEndOfInputs() { currentCall.inputCount = currentCall.storages.size(); }

bool TakeCachedPlan(aclOpExecutor** executor, uint64_t* workspaceSize) {
  if (!UsesCache()) return false;
  NoteArgument(IsDeterministic());
  currentCall.cacheable = true;
  PlanCache& cache = Immortal<PlanCache>();
  std::lock_guard lock(cache.mutex);
  const auto entry = cache.plans.find(currentCall.key);
  if (entry == cache.plans.end()) return false;
  auto* reused = new aclOpExecutor();
  reused->state->plan = entry->second;
  reused->state->cacheKey.clear();
  *workspaceSize = entry->second->workspaceBytes;
  *executor = HandToCaller(reused);
  lastOutcome = {entry->second, true};
  return true;
}

void AdoptArguments(ExecutorState& state) {
  LoadVendorPackages();
  state.arguments = currentCall.storages;
  state.declaredOutputs = {currentCall.inputCount, currentCall.storages.size()};
  if (currentCall.cacheable) state.cacheKey = currentCall.key;
}

void RecordOutcome(std::shared_ptr<const Plan> plan) { lastOutcome = {std::move(plan)}; }

void CachePlan(const ExecutorState& state) {
  if (state.cacheKey.empty()) return;
  PlanCache& cache = Immortal<PlanCache>();
  std::lock_guard lock(cache.mutex);
  if (cache.plans.size() >= kCacheLimit) cache.plans.clear();
  cache.plans.emplace(state.cacheKey, state.plan);
}

bool IsDeterministic() {
  int64_t chosen = 0;
  aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, &chosen);
  return chosen == 1;
}

void NoteGap(const std::string& gap) { lastGap = gap; }

aclnnStatus ReportGap(const std::string& gap) {
  NoteGap(gap);
  return Fail(ACLNN_ERR_INNER, "the host runtime lacks %s", gap.c_str());
}

}  // namespace opcov::host

std::string op::CurrentApiName() {
  const char* api = opcov::host::currentCall.api;
  return api != nullptr ? api : "";
}

ge::AscendString op::ToString(const std::string& string) {
  return ge::AscendString(string.c_str());
}

const char* opcovHostLastRoute() {
  const auto& plan = opcov::host::lastOutcome.plan;
  return RouteName(plan != nullptr ? plan->route : opcov::host::Route::kNone);
}

int64_t opcovHostLastTilingKey() {
  const auto& plan = opcov::host::lastOutcome.plan;
  return plan != nullptr ? plan->tilingKey : -1;
}

const char* opcovHostLastGap() {
  return opcov::host::lastGap.empty() ? nullptr : opcov::host::lastGap.c_str();
}

void opcovHostForgetLastPlan() {
  opcov::host::lastOutcome = {};
  opcov::host::lastGap.clear();
}

void opcovHostSetCache(int enabled) { opcov::host::cacheEnabled = enabled != 0; }
