// Turns the tensors of queued launches into buffers, and hands the finished plan over.
#include "opbase/src/plan.h"

#include "opbase/src/experiments.h"

namespace opcov::host {
namespace {

constexpr uint64_t kWorkspaceAlignment = 512;
// Sizes stop growing here, far beyond any device, so that their sums cannot wrap around.
constexpr uint64_t kAbsurdBytes = uint64_t{1} << 56;

uint64_t AddBlock(uint64_t used, uint64_t bytes) {
  const uint64_t blocks =
      (std::min(bytes, kAbsurdBytes) + kWorkspaceAlignment - 1) / kWorkspaceAlignment;
  return std::min(used + blocks * kWorkspaceAlignment, kAbsurdBytes);
}

size_t IndexIn(Storages& known, const std::shared_ptr<aclStorage>& storage) {
  const size_t index = std::find(known.begin(), known.end(), storage) - known.begin();
  if (index == known.size()) known.push_back(storage);
  return index;
}

// The workspace starts with the intermediate tensors; what tiling asked for follows.
uint64_t LayOutWorkspace(const ExecutorState& state) {
  uint64_t used = 0;
  for (const auto& storage : state.touched) {
    if (!storage->fromWorkspace) continue;
    storage->workspaceOffset = used;
    used = AddBlock(used, storage->usedBytes);
  }
  return used + std::min(state.tilingBytes, kAbsurdBytes);
}

}  // namespace

Layout LayoutOf(const aclTensor* tensor) {
  Layout layout{tensor->GetDataType(), tensor->GetViewShape(), tensor->GetViewStrides(),
                tensor->GetViewOffset()};
  // An API can set the two apart.
  if (layout.strides.size() != layout.shape.GetDimNum())
    op::ToContiguousStrides(layout.shape, layout.strides);
  return layout;
}

size_t Use(ExecutorState& state, const aclTensor* tensor) {
  int64_t lowest, highest;
  if (tensor->IsFromWorkspace() && Reach(LayoutOf(tensor), lowest, highest) && highest >= 0) {
    const int64_t count = std::min<uint64_t>(highest, kAbsurdBytes) + 1;
    uint64_t& used = tensor->storage_->usedBytes;
    used = std::max<uint64_t>(used, op::CalcShapeBytes(count, tensor->GetDataType()));
  }
  return IndexIn(state.touched, tensor->storage_);
}

void Seal(ExecutorState& state) {
  Plan& plan = *state.plan;
  const size_t declared = state.arguments.size();
  plan.workspaceBytes = LayOutWorkspace(state);
  plan.tilingOffset = plan.workspaceBytes - std::min(state.tilingBytes, kAbsurdBytes);
  plan.buffers.reserve(state.touched.size());
  for (const auto& storage : state.touched) {
    if (storage->onHost) {
      plan.buffers.push_back({Buffer::kConstant, 0, 0, storage->hostBytes});
    } else if (storage->fromWorkspace) {
      plan.buffers.push_back({Buffer::kWorkspace, storage->workspaceOffset});
    } else {
      const auto& callers = storage->standsFor != nullptr ? storage->standsFor : storage;
      plan.buffers.push_back({Buffer::kCaller, IndexIn(state.arguments, callers), storage->offset});
    }
  }

  // The cache key does not describe a tensor that the API did not declare.
  if (state.arguments.size() > declared) state.cacheKey.clear();
}

}  // namespace opcov::host

using namespace opcov::host;

void aclOpExecutor::AddTensorRelation(const aclTensor* out, const aclTensor* inner) {
  const auto& callers =
      out->storage_->standsFor != nullptr ? out->storage_->standsFor : out->storage_;
  if (inner->storage_ != callers) inner->storage_->standsFor = callers;
}

void aclOpExecutor::AbandonCache(bool neverRepeat) {
  state->cacheKey.clear();
  if (neverRepeat) state->plan->repeatable = false;
}

uint64_t aclOpExecutor::GetWorkspaceSize() const { return LayOutWorkspace(*state); }
uint64_t aclOpExecutor::GetLinearWorkspaceSize() const { return LayOutWorkspace(*state); }
void aclOpExecutor::SetWorkspaceOffsets(const op::FVector<uint64_t>& offsets) {
  state->workspaceOffsets = offsets;
}
const op::FVector<uint64_t>& aclOpExecutor::GetWorkspaceOffsets() const {
  return state->workspaceOffsets;
}

UniqueExecutor::UniqueExecutor(const char*) {
  if (FailsOnRequest("CREATE_EXECUTOR")) return;
  executor_ = std::make_unique<aclOpExecutor>();
  executor_->state->plan = std::make_shared<Plan>();
}

UniqueExecutor::~UniqueExecutor() = default;

void UniqueExecutor::ReleaseTo(aclOpExecutor** executor) {
  if (executor == nullptr) return;
  Seal(*executor_->state);
  RecordOutcome(executor_->state->plan);
  *executor = HandToCaller(executor_.release());
}
