// One first-phase call: its arguments, the plan cache and the trace.
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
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
  bool accepted = false;
  bool cacheHit = false;
  Route route = Route::kNone;
  int64_t tilingKey = -1;
};

struct Call {
  const char* api = nullptr;  // Null outside a first-phase call.
  std::string key;
  bool cacheable = false;
  Storages storages;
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

int OpenTrace() {
  const char* path = Switch("OPCOV_HOST_TRACE");
  if (path == nullptr) return -1;
  const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) Stop("cannot open OPCOV_HOST_TRACE '%s': %s", path, std::strerror(errno));
  return file;
}

// One unbuffered write a line, so that threads do not mix and a crash loses nothing.
void Trace(const char* api) {
  static const int file = OpenTrace();
  if (file < 0) return;
  const CallOutcome& outcome = lastOutcome;
  const std::string line = std::string(R"({"version": 1, "api": ")") + api + R"(", "accepted": )" +
                           (outcome.accepted ? "true" : "false") + R"(, "route": ")" +
                           RouteName(outcome.route) + R"(", "tiling_key": )" +
                           (outcome.tilingKey < 0 ? "null" : std::to_string(outcome.tilingKey)) +
                           R"(, "cache_hit": )" + (outcome.cacheHit ? "true" : "false") + "}\n";
  if (write(file, line.data(), line.size()) < 0) {
    Stop("cannot write to OPCOV_HOST_TRACE: %s", std::strerror(errno));
  }
}

}  // namespace

aclnnStatus CheckResultPointers(const char* api, aclOpExecutor** executor,
                                uint64_t* workspaceSize) {
  lastOutcome = {};
  if (executor != nullptr && workspaceSize != nullptr) return ACLNN_SUCCESS;
  Trace(api);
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
  if (currentCall.api != nullptr) Trace(currentCall.api);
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
  lastOutcome = {true, true, entry->second->route, entry->second->tilingKey};
  return true;
}

void AdoptArguments(ExecutorState& state) {
  LoadVendorPackages();
  state.arguments = currentCall.storages;
  if (currentCall.cacheable) state.cacheKey = currentCall.key;
}

void RecordOutcome(const Plan& plan) { lastOutcome = {true, false, plan.route, plan.tilingKey}; }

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

const char* opcovHostLastRoute() { return RouteName(opcov::host::lastOutcome.route); }

int64_t opcovHostLastTilingKey() { return opcov::host::lastOutcome.tilingKey; }

const char* opcovHostLastGap() {
  return opcov::host::lastGap.empty() ? nullptr : opcov::host::lastGap.c_str();
}

void opcovHostForgetLastPlan() {
  opcov::host::lastOutcome = {};
  opcov::host::lastGap.clear();
}

void opcovHostSetCache(int enabled) { opcov::host::cacheEnabled = enabled != 0; }
