// What every function of an operator is told about its node.
//
// A plain index counts the tensors that are present. An IR index counts the declared inputs, of
// which an optional one may have no tensor and a dynamic one several.
#pragma once

// Each header here brings the standard headers that the toolkit's does, as operators rely on them.
#include <array>
#include <functional>
#include <iostream>
#include <map>
#include <set>
#include <unordered_map>

#include "exe_graph/runtime/kernel_run_context.h"
#include "exe_graph/runtime/runtime_attrs.h"
#include "opcov/gaps.h"
#include "securec.h"

// For the accessors that are too large for GCC to inline early in metadef's own headers.
#define OPCOV_PURE __attribute__((pure))

namespace fe {
class PlatFormInfos;
}

namespace gert {

struct TilingResult;

struct AnchorInstanceInfo {
  size_t GetInstanceStart() const { return start; }
  size_t GetInstanceNum() const { return count; }

  size_t start;
  size_t count;
};

struct ComputeNodeInfo {
  template <typename T>
  struct Items {
    const T* At(size_t index) const {
      if (index >= count) return nullptr;
      return &first[index];
    }

    const T* first;
    size_t count;
  };

  const char* GetNodeType() const { return type; }
  const char* GetNodeName() const { return name; }
  size_t GetInputsNum() const { return inputs.count; }
  size_t GetOutputsNum() const { return outputs.count; }
  size_t GetIrInputsNum() const { return irInputs.count; }
  size_t GetIrOutputsNum() const { return irOutputs.count; }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t ir) const { return irInputs.At(ir); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t ir) const { return irOutputs.At(ir); }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return inputs.At(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return outputs.At(index); }
  CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const {
    return const_cast<CompileTimeTensorDesc*>(outputs.At(index));
  }
  const RuntimeAttrs* GetAttrs() const { return attrs; }

  const char* type;
  const char* name;
  Items<AnchorInstanceInfo> irInputs, irOutputs;
  Items<CompileTimeTensorDesc> inputs, outputs;
  const RuntimeAttrs* attrs;
};

// The inline accessors test pointers that are never null here, because metadef's do.
struct KernelContext {
  const ComputeNodeInfo* GetComputeNodeInfo() const { return node_; }
  const char* GetNodeName() const {
    if (node_ == nullptr) return nullptr;
    return node_->name;
  }
  const char* GetNodeType() const {
    if (node_ == nullptr) return nullptr;
    return node_->type;
  }
  size_t GetComputeNodeInputNum() const { return node_ == nullptr ? 0 : node_->inputs.count; }
  size_t GetComputeNodeOutputNum() const { return node_ == nullptr ? 0 : node_->outputs.count; }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t ir) const {
    if (node_ == nullptr) return nullptr;
    return node_->irInputs.At(ir);
  }
  OPCOV_PURE const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t ir) const noexcept;
  OPCOV_PURE const RuntimeAttrs* GetAttrs() const noexcept;

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const {
    if (node_ == nullptr) return nullptr;
    return node_->inputs.At(index);
  }
  OPCOV_PURE const CompileTimeTensorDesc* GetOutputDesc(size_t index) const noexcept;
  OPCOV_PURE const CompileTimeTensorDesc* GetDynamicInputDesc(size_t ir, size_t nth) const noexcept;
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t ir) const {
    return GetDynamicInputDesc(ir, 0);
  }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t ir) const {
    return GetDynamicInputDesc(ir, 0);
  }

  OPCOV_PURE const Tensor* GetInputTensor(size_t index) const noexcept;
  OPCOV_PURE const Tensor* GetDynamicInputTensor(size_t ir, size_t nth) const noexcept;
  const Tensor* GetOptionalInputTensor(size_t ir) const { return GetDynamicInputTensor(ir, 0); }
  const Tensor* GetRequiredInputTensor(size_t ir) const { return GetDynamicInputTensor(ir, 0); }

  // The plain index of the nth tensor of a declared input; past every index if there is none.
  OPCOV_PURE size_t InputIndex(size_t ir, size_t nth = 0) const noexcept;

  // Only the graph engine passes values that are not tensors.
  template <typename T>
  const T* GetInputPointer(size_t) const {
    opcov::host::Unsupported("KernelContext::GetInputPointer");
    return nullptr;
  }
  template <typename T>
  T GetInputValue(size_t index) const {
    return *GetInputPointer<T>(index);
  }

  // Operators assert that tiling's contexts have a standard layout, so their members are all here.
  // The slots hold the input tensors and then, for tiling, the outputs.
  KernelRunContext tensors_;
  const ComputeNodeInfo* node_;
  fe::PlatFormInfos* const* platform_;
  void* const* compileInfo_;
  const char* json_;
  TilingResult* result_;
  int32_t deterministic_;
  int32_t deterministicLevel_;
};

using ExtendedKernelContext = KernelContext;

}  // namespace gert
