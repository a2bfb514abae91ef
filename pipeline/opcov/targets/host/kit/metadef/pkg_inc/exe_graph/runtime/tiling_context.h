// What a tiling function is told about a launch, and where it leaves its decisions.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/tiling_data.h"

namespace gert {

struct Dim3 {
  Dim3(uint32_t width, uint32_t height = 1, uint32_t depth = 1) : x(width), y(height), z(depth) {}

  uint32_t x, y, z;
};

struct TilingResult {
  uint64_t key = 0;
  uint32_t blockDim = 0;
  uint32_t aicpuBlockDim = 0;
  uint32_t scheduleMode = 0;
  uint32_t localMemorySize = 0;
  int32_t condition = 0;
  bool needAtomic = false;
  Dim3 simtBlockDim{0, 0, 0};
  Dim3 simtGridDim{0, 0, 0};
  TilingData* data = nullptr;
  ContinuousVector* workspaces = nullptr;
  size_t structBytes = 0;
};

struct PlatformContext : KernelContext {
  fe::PlatFormInfos* GetPlatformInfo() const {
    if (platform_ == nullptr) return nullptr;
    return *platform_;
  }
};

struct TilingParseContext : PlatformContext {
  template <typename T>
  T* GetCompiledInfo() {
    if (compileInfo_ == nullptr) return nullptr;
    return static_cast<T*>(*compileInfo_);
  }
  const char* GetCompiledJson() const { return json_; }
};

#define OPCOV_TILING_RESULT(Type, Name, field)       \
  Type Get##Name() const { return result_->field; }  \
  ge::graphStatus Set##Name(Type value) {            \
    if (result_ == nullptr) return ge::GRAPH_FAILED; \
    result_->field = value;                          \
    return ge::GRAPH_SUCCESS;                        \
  }

struct TilingContext : PlatformContext {
  OPCOV_PURE const void* GetCompileInfo() const noexcept;
  template <typename T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }
  int32_t GetDeterministic() const { return deterministic_; }
  int32_t GetDeterministicLevel() const { return deterministicLevel_; }

  OPCOV_PURE const StorageShape* GetInputShape(size_t index) const noexcept;
  OPCOV_PURE const StorageShape* GetOutputShape(size_t index) const noexcept;
  OPCOV_PURE const StorageShape* GetDynamicInputShape(size_t ir, size_t nth) const noexcept;
  const StorageShape* GetOptionalInputShape(size_t ir) const { return GetDynamicInputShape(ir, 0); }
  const StorageShape* GetRequiredInputShape(size_t ir) const { return GetDynamicInputShape(ir, 0); }

  // A tensor that is not a view has a null stride and the offset -1.
  OPCOV_PURE const Stride* GetInputStride(size_t index) const noexcept;
  OPCOV_PURE const Stride* GetOutputStride(size_t index) const noexcept;
  OPCOV_PURE int64_t GetInputOffset(size_t index) const noexcept;
  OPCOV_PURE int64_t GetOutputOffset(size_t index) const noexcept;
  bool InputIsView(size_t index) const { return GetInputStride(index) != nullptr; }
  bool OutputIsView(size_t index) const { return GetOutputStride(index) != nullptr; }
  bool OptionalInputIsView(size_t ir) const { return InputIsView(InputIndex(ir)); }
  bool RequiredInputIsView(size_t ir) const { return InputIsView(InputIndex(ir)); }
  bool DynamicInputIsView(size_t ir, size_t nth) const { return InputIsView(InputIndex(ir, nth)); }
  const Stride* GetOptionalInputStride(size_t ir) const { return GetInputStride(InputIndex(ir)); }
  const Stride* GetRequiredInputStride(size_t ir) const { return GetInputStride(InputIndex(ir)); }
  const Stride* GetDynamicInputStride(size_t ir, size_t nth) const {
    return GetInputStride(InputIndex(ir, nth));
  }
  int64_t GetOptionalInputOffset(size_t ir) const { return GetInputOffset(InputIndex(ir)); }
  int64_t GetRequiredInputOffset(size_t ir) const { return GetInputOffset(InputIndex(ir)); }
  int64_t GetDynamicInputOffset(size_t ir, size_t nth) const {
    return GetInputOffset(InputIndex(ir, nth));
  }

  size_t* GetWorkspaceSizes(size_t count) noexcept;
  OPCOV_PURE size_t GetWorkspaceNum() const noexcept;
  TilingData* GetRawTilingData() {
    if (result_ == nullptr) return nullptr;
    return result_->data;
  }
  template <typename T>
  T* GetTilingData() {
    return static_cast<T*>(ClaimTilingData(sizeof(T)));
  }

  OPCOV_TILING_RESULT(uint64_t, TilingKey, key)
  OPCOV_TILING_RESULT(uint32_t, BlockDim, blockDim)
  OPCOV_TILING_RESULT(uint32_t, SimdNumBlocks, blockDim)
  OPCOV_TILING_RESULT(uint32_t, AicpuBlockDim, aicpuBlockDim)
  OPCOV_TILING_RESULT(uint32_t, AicpuNumBlocks, aicpuBlockDim)
  OPCOV_TILING_RESULT(uint32_t, ScheduleMode, scheduleMode)
  OPCOV_TILING_RESULT(uint32_t, LocalMemorySize, localMemorySize)
  OPCOV_TILING_RESULT(uint32_t, DynUBufSize, localMemorySize)
  OPCOV_TILING_RESULT(int32_t, TilingCond, condition)
  OPCOV_TILING_RESULT(bool, NeedAtomic, needAtomic)
  bool NeedAtomic() const { return GetNeedAtomic(); }
  const Dim3* GetSimtBlockDim() const { return &result_->simtBlockDim; }
  const Dim3* GetSimtGridDim() const { return &result_->simtGridDim; }
  ge::graphStatus SetSimtBlockDim(const Dim3& dims) noexcept;
  ge::graphStatus SetSimtGridDim(const Dim3& dims) noexcept;

  // Unit tests read the key and the number of blocks by their places among a tiling's results.
  template <typename T>
  T* GetOutputPointer(size_t index) {
    if (index > 1) opcov::host::Unsupported("TilingContext::GetOutputPointer");
    return static_cast<T*>(index == 0 ? static_cast<void*>(&result_->key) : &result_->blockDim);
  }

  void* ClaimTilingData(size_t bytes) noexcept;
};

#undef OPCOV_TILING_RESULT

}  // namespace gert
