// One first-phase call: its arguments, the plan cache and the trace.
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <unordered_map>

#include "acl/src/device.h"
#include "opbase/src/plan.h"
#include "opcov/host.h"
#include "opdev/op_dfx.h"

namespace opcov::host {
namespace {

constexpr size_t kCacheLimit = 10000;

struct Outcome {
  bool accepted = false;
  bool cacheHit = false;
  Route route = Route::kNone;
  int64_t tilingKey = -1;
};

struct Call {
  const char* api = nullptr;  // Null outside a first-phase call.
  std::string key;
  std::vector<const aclTensor*> tensors;
  size_t inputCount = 0;
};

struct PlanCache {
  std::mutex mutex;
  std::unordered_map<std::string, std::shared_ptr<Plan>> plans;
};

std::atomic<bool> cacheEnabled{true};
thread_local Call currentCall;
thread_local Outcome lastOutcome;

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
  const Outcome& outcome = lastOutcome;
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
  LoadVendorTiling();
  currentCall.api = api;
  currentCall.tensors.clear();
  currentCall.key.assign(api, std::strlen(api) + 1);
}

PlanningScope::~PlanningScope() {
  if (currentCall.api != nullptr) Trace(currentCall.api);
  currentCall.api = nullptr;
  currentCall.tensors.clear();
}

FunctionScope::FunctionScope(const char* name) { OP_LOGD("entering %s", name); }

FunctionScope::~FunctionScope() = default;

void NoteBytes(const void* bytes, size_t size) {
  if (cacheEnabled) currentCall.key.append(static_cast<const char*>(bytes), size);
}

void NoteArgument(const aclTensor* tensor) {
  NoteArgument(tensor != nullptr);
  if (tensor == nullptr) return;
  auto& tensors = currentCall.tensors;
  // A plan for one tensor passed twice does not serve two separate tensors.
  NoteArgument(std::find(tensors.begin(), tensors.end(), tensor) - tensors.begin());
  tensors.push_back(tensor);
  const Layout& layout = tensor->layout;
  NoteArgument(layout.type);
  NoteArgument(layout.offset);
  NoteArgument(tensor->format);
  NoteShape(layout.shape);
  NoteShape(tensor->storageShape);
  NoteBytes(layout.strides.data(), layout.strides.size() * sizeof(int64_t));
}

void NoteArgument(const aclScalar* scalar) {
  NoteArgument(scalar != nullptr);
  if (scalar == nullptr) return;
  NoteArgument(scalar->type);
  NoteBytes(scalar->bytes, sizeof scalar->bytes);
}

void NoteArgument(const aclIntArray* array) {
  NoteArgument(array != nullptr);
  if (array == nullptr) return;
  NoteArgument(array->Size());
  NoteBytes(array->values.data(), array->Size() * sizeof(int64_t));
}

void NoteEndOfInputs() { currentCall.inputCount = currentCall.tensors.size(); }

bool TakeCachedPlan(aclOpExecutor** executor, uint64_t* workspaceSize) {
  if (!cacheEnabled) return false;
  PlanCache& cache = Immortal<PlanCache>();
  std::lock_guard lock(cache.mutex);
  const auto entry = cache.plans.find(currentCall.key);
  if (entry == cache.plans.end()) return false;
  auto* reused = new aclOpExecutor();
  reused->state->plan = entry->second;
  *workspaceSize = reused->GetWorkspaceSize();
  *executor = HandToCaller(reused);
  lastOutcome = {true, true, entry->second->route, entry->second->tilingKey};
  return true;
}

void AdoptArguments(ExecutorState& state) {
  state.callerTensors = currentCall.tensors;
  state.inputCount = currentCall.inputCount;
  for (const aclTensor* tensor : state.callerTensors) state.addresses.push_back(tensor->data);
}

void FinishPlanning(const ExecutorState& state) {
  lastOutcome = {true, false, state.plan->route, state.plan->tilingKey};
  if (!cacheEnabled || !state.plan->cacheable || currentCall.api == nullptr) return;
  PlanCache& cache = Immortal<PlanCache>();
  std::lock_guard lock(cache.mutex);
  if (cache.plans.size() >= kCacheLimit) cache.plans.clear();
  cache.plans.emplace(currentCall.key, state.plan);
}

}  // namespace opcov::host

std::string op::CurrentApiName() {
  const char* api = opcov::host::currentCall.api;
  return api != nullptr ? api : "";
}

const char* opcovHostLastRoute() { return RouteName(opcov::host::lastOutcome.route); }

int64_t opcovHostLastTilingKey() { return opcov::host::lastOutcome.tilingKey; }

void opcovHostForgetLastPlan() { opcov::host::lastOutcome = {}; }

void opcovHostSetCache(int enabled) { opcov::host::cacheEnabled = enabled != 0; }
