// The contexts' accessors that are not inline.
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"

namespace gert {
namespace {

size_t TensorCount(const ComputeNodeInfo::Items<AnchorInstanceInfo>& declared) {
  const AnchorInstanceInfo* last = declared.At(declared.count - 1);
  return last != nullptr ? last->start + last->count : 0;
}

const Tensor* InputOf(const TilingContext& context, size_t index) {
  return index < TensorCount(context.node_->irInputs) ? context.GetInputTensor(index) : nullptr;
}

const Tensor* OutputOf(const TilingContext& context, size_t index) {
  if (index >= TensorCount(context.node_->irOutputs)) return nullptr;
  return context.GetInputTensor(TensorCount(context.node_->irInputs) + index);
}

const StorageShape* ShapeOf(const Tensor* tensor) {
  return tensor != nullptr ? &tensor->GetShape() : nullptr;
}

const Stride* StrideOf(const Tensor* tensor) {
  return tensor != nullptr && tensor->IsView() ? &tensor->GetStride() : nullptr;
}

int64_t OffsetOf(const Tensor* tensor) {
  return StrideOf(tensor) != nullptr ? tensor->GetOffset() : -1;
}

}  // namespace

const RuntimeAttrs* KernelContext::GetAttrs() const noexcept { return node_->attrs; }

const AnchorInstanceInfo* KernelContext::GetIrOutputInstanceInfo(size_t ir) const noexcept {
  return node_->irOutputs.At(ir);
}

size_t KernelContext::InputIndex(size_t ir, size_t nth) const noexcept {
  const AnchorInstanceInfo* input = node_->irInputs.At(ir);
  return input != nullptr && nth < input->count ? input->start + nth : SIZE_MAX;
}

const CompileTimeTensorDesc* KernelContext::GetOutputDesc(size_t index) const noexcept {
  return node_->outputs.At(index);
}

const CompileTimeTensorDesc* KernelContext::GetDynamicInputDesc(size_t ir,
                                                                size_t nth) const noexcept {
  return GetInputDesc(InputIndex(ir, nth));
}

// As in metadef, a tiling function that counts past the inputs gets the outputs.
const Tensor* KernelContext::GetInputTensor(size_t index) const noexcept {
  if (index >= tensors_.input_size) return nullptr;
  return static_cast<const Tensor*>(tensors_.values[index]->data.pointer);
}

const Tensor* KernelContext::GetDynamicInputTensor(size_t ir, size_t nth) const noexcept {
  return GetInputTensor(InputIndex(ir, nth));
}

const void* TilingContext::GetCompileInfo() const noexcept { return *compileInfo_; }

const StorageShape* TilingContext::GetInputShape(size_t index) const noexcept {
  return ShapeOf(InputOf(*this, index));
}

const StorageShape* TilingContext::GetOutputShape(size_t index) const noexcept {
  return ShapeOf(OutputOf(*this, index));
}

const StorageShape* TilingContext::GetDynamicInputShape(size_t ir, size_t nth) const noexcept {
  return GetInputShape(InputIndex(ir, nth));
}

const Stride* TilingContext::GetInputStride(size_t index) const noexcept {
  return StrideOf(InputOf(*this, index));
}

const Stride* TilingContext::GetOutputStride(size_t index) const noexcept {
  return StrideOf(OutputOf(*this, index));
}

int64_t TilingContext::GetInputOffset(size_t index) const noexcept {
  return OffsetOf(InputOf(*this, index));
}

int64_t TilingContext::GetOutputOffset(size_t index) const noexcept {
  return OffsetOf(OutputOf(*this, index));
}

size_t* TilingContext::GetWorkspaceSizes(size_t count) noexcept {
  ContinuousVector* sizes = result_->workspaces;
  if (sizes == nullptr || sizes->SetSize(count) != ge::GRAPH_SUCCESS) return nullptr;
  return static_cast<size_t*>(sizes->MutableData());
}

size_t TilingContext::GetWorkspaceNum() const noexcept {
  return result_->workspaces != nullptr ? result_->workspaces->GetSize() : 0;
}

void* TilingContext::ClaimTilingData(size_t bytes) noexcept {
  TilingData* data = result_->data;
  if (data == nullptr || data->GetCapacity() < bytes) return nullptr;
  data->SetDataSize(bytes);
  result_->structBytes = bytes;
  return data->GetData();
}

ge::graphStatus TilingContext::SetSimtBlockDim(const Dim3& dims) noexcept {
  result_->simtBlockDim = dims;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilingContext::SetSimtGridDim(const Dim3& dims) noexcept {
  result_->simtGridDim = dims;
  return ge::GRAPH_SUCCESS;
}

const Shape* InferShapeContext::GetInputShape(size_t index) const noexcept {
  const Tensor* tensor = GetInputTensor(index);
  return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
}

Shape* InferShapeContext::GetOutputShape(size_t index) noexcept {
  return index < node_->outputs.count ? &outputs_[index] : nullptr;
}

Range<Shape>* InferShapeRangeContext::GetOutputShapeRange(size_t index) noexcept {
  return index < node_->outputs.count ? &outputs_[index] : nullptr;
}

ge::DataType InferDataTypeContext::GetInputDataType(size_t index) const noexcept {
  const CompileTimeTensorDesc* desc = GetInputDesc(index);
  return desc != nullptr ? desc->GetDataType() : ge::DT_UNDEFINED;
}

ge::DataType InferDataTypeContext::GetOutputDataType(size_t index) const noexcept {
  return index < node_->outputs.count ? outputs_[index] : ge::DT_UNDEFINED;
}

ge::graphStatus InferDataTypeContext::SetOutputDataType(size_t index, ge::DataType type) noexcept {
  if (index >= node_->outputs.count) return ge::GRAPH_FAILED;
  outputs_[index] = type;
  return ge::GRAPH_SUCCESS;
}

}  // namespace gert
