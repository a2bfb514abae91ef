// What a tiling function is told about a launch, and where it leaves its decisions.
#pragma once

#include <vector>

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"
#include "tiling/platform/platform_ascendc.h"

namespace gert {

struct CompileTimeTensorDesc {
  ge::DataType GetDataType() const { return type; }
  ge::Format GetStorageFormat() const { return format; }
  ge::Format GetOriginFormat() const { return format; }

  ge::DataType type;
  ge::Format format;
};

struct Tensor {
  ge::DataType GetDataType() const { return desc.type; }
  const Shape& GetStorageShape() const { return shape.shape; }
  int64_t GetShapeSize() const { return shape.shape.GetShapeSize(); }
  template <typename T>
  const T* GetData() const {
    return static_cast<const T*>(constant);
  }

  CompileTimeTensorDesc desc;
  StorageShape shape;
  const void* constant;  // Null for a tensor in device memory.
};

struct RuntimeAttrs {
  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    return static_cast<const T*>(At(index));
  }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const void* At(size_t index) const;

  std::vector<const void*> values;
};

struct TilingData {
  void* GetData() { return data; }
  size_t GetCapacity() const { return capacity; }
  size_t GetDataSize() const { return size; }
  void SetDataSize(size_t bytes) { size = bytes; }

  void* data;
  size_t capacity;
  size_t size;
};

struct ComputeNodeInfo {
  size_t GetInputsNum() const { return inputCount; }
  size_t GetOutputsNum() const { return outputCount; }
  const CompileTimeTensorDesc* InputDesc(size_t index) const {
    if (index >= inputCount) return nullptr;
    return &inputs[index].desc;
  }

  const char* type;
  const Tensor* inputs;
  size_t inputCount;
  const Tensor* outputs;
  size_t outputCount;
  const RuntimeAttrs* attrs;
};

struct TilingResult {
  uint64_t key = 0;
  uint32_t blockDim = 0;
  uint32_t scheduleMode = 0;
  TilingData data{};
  std::vector<size_t> workspaces;
};

// The accessors test pointers that are never null here, because the toolkit's do.
struct NodeContext {
  const ComputeNodeInfo* GetComputeNodeInfo() const { return node; }
  const char* GetNodeName() const {
    if (node == nullptr) return nullptr;
    return node->type;
  }
  const char* GetNodeType() const { return GetNodeName(); }
  const CompileTimeTensorDesc* GetInputDesc(size_t index) const {
    if (node == nullptr) return nullptr;
    return node->InputDesc(index);
  }
  __attribute__((pure)) const CompileTimeTensorDesc* GetOutputDesc(size_t index) const noexcept;
  __attribute__((pure)) const RuntimeAttrs* GetAttrs() const noexcept;
  fe::PlatFormInfos* GetPlatformInfo() const {
    if (platform == nullptr) return nullptr;
    return *platform;
  }

  const ComputeNodeInfo* node;
  fe::PlatFormInfos* const* platform;
  void* const* compileInfo;
};

struct TilingParseContext : NodeContext {
  template <typename T>
  T* GetCompiledInfo() {
    if (compileInfo == nullptr) return nullptr;
    return static_cast<T*>(*compileInfo);
  }
};

struct TilingContext : NodeContext {
  __attribute__((pure)) const void* GetCompileInfo() const noexcept;
  template <typename T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }
  __attribute__((pure)) const StorageShape* GetInputShape(size_t index) const noexcept;
  __attribute__((pure)) const StorageShape* GetOutputShape(size_t index) const noexcept;
  __attribute__((pure)) const Tensor* GetInputTensor(size_t index) const noexcept;
  size_t* GetWorkspaceSizes(size_t count) noexcept;

  TilingData* GetRawTilingData() {
    if (result == nullptr) return nullptr;
    return &result->data;
  }
  template <typename T>
  T* GetTilingData() {
    if (result->data.capacity < sizeof(T)) return nullptr;
    result->data.size = sizeof(T);
    return static_cast<T*>(result->data.data);
  }
  uint64_t GetTilingKey() const { return result->key; }
  ge::graphStatus SetTilingKey(uint64_t key) {
    if (result == nullptr) return ge::GRAPH_FAILED;
    result->key = key;
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus SetBlockDim(uint32_t blocks) {
    if (result == nullptr) return ge::GRAPH_FAILED;
    result->blockDim = blocks;
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus SetScheduleMode(uint32_t mode) {
    if (result == nullptr) return ge::GRAPH_FAILED;
    result->scheduleMode = mode;
    return ge::GRAPH_SUCCESS;
  }

  TilingResult* result;
};

}  // namespace gert
