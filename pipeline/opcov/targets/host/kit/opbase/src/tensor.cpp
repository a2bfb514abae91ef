// A tensor, as the operator sees it.
#include "kernels/src/elements.h"
#include "opbase/src/plan.h"
#include "opdev/shape_utils.h"

const op::Shape& aclTensor::GetViewShape() const { return viewShape_; }
const op::Shape& aclTensor::GetStorageShape() const { return described_.GetStorageShape(); }
const op::Shape& aclTensor::GetOriginalShape() const { return described_.GetOriginShape(); }
const op::Strides& aclTensor::GetViewStrides() const { return viewStrides_; }
int64_t aclTensor::GetViewOffset() const { return viewOffset_; }
int64_t aclTensor::GetStorageOffset() const { return storage_->offset; }
uint64_t aclTensor::GetWorkspaceOffset() const { return storage_->workspaceOffset; }
op::DataType aclTensor::GetDataType() const { return described_.GetDataType(); }
op::Format aclTensor::GetViewFormat() const { return viewFormat_; }
op::Format aclTensor::GetStorageFormat() const { return described_.GetStorageFormat(); }
op::Format aclTensor::GetOriginalFormat() const { return described_.GetOriginFormat(); }
op::TensorPlacement aclTensor::GetPlacement() const { return described_.GetPlacement(); }
op::Tensor* aclTensor::GetTensor() const { return &described_; }
const aclStorage* aclTensor::GetStorage() const { return storage_.get(); }
void* aclTensor::GetStorageAddr() const { return storage_->address; }
bool aclTensor::IsFromWorkspace() const { return storage_->fromWorkspace; }
int64_t aclTensor::Size() const { return GetStorageShape().GetShapeSize(); }
int64_t aclTensor::Numel() const { return viewShape_.GetShapeSize(); }

void* aclTensor::GetData() const {
  const uint64_t skipped =
      static_cast<uint64_t>(viewOffset_) + (IsFromWorkspace() ? 0 : storage_->offset);
  return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(storage_->address) +
                                 op::CalcShapeBytes(skipped, GetDataType(), true));
}

bool aclTensor::IsEmpty() const {
  for (size_t axis = 0; axis < viewShape_.GetDimNum(); ++axis) {
    if (viewShape_[axis] == 0) return true;
  }
  return false;
}

ge::AscendString aclTensor::ToString() const {
  const std::string text = std::string(op::ToString(GetDataType()).GetString()) + " " +
                           op::ToString(viewShape_).GetString() + " with strides " +
                           op::ToString(viewStrides_).GetString() + " at " +
                           std::to_string(viewOffset_) + " in " +
                           op::ToString(GetStorageFormat()).GetString() + " " +
                           op::ToString(GetStorageShape()).GetString();
  return ge::AscendString(text.c_str());
}

void aclTensor::SetViewShape(const op::Shape& shape) {
  viewShape_ = shape;
  op::ToContiguousStrides(viewShape_, viewStrides_);
}

void aclTensor::SetStorageShape(const op::Shape& shape) const {
  described_.MutableStorageShape() = shape;
}
void aclTensor::SetOriginalShape(const op::Shape& shape) const {
  described_.MutableOriginShape() = shape;
}
void aclTensor::SetViewStrides(const op::Strides& strides) { viewStrides_ = strides; }
void aclTensor::SetViewOffset(int64_t offset) const { viewOffset_ = offset; }
void aclTensor::SetStorageOffset(int64_t offset) { storage_->offset = offset; }
void aclTensor::SetElement(int64_t index, const void* value, op::DataType from, op::DataType type) {
  if (GetPlacement() != gert::kOnHost) return;
  if (!opcov::host::IsComputable(type) || op::IsComplexType(type)) {
    opcov::host::Fail(ACL_ERROR_API_NOT_SUPPORT, "SetData does not support this dtype");
    return;
  }
  void* element = static_cast<char*>(GetStorageAddr()) + index * op::TypeSize(type);
  opcov::host::Convert(from, value, type, element, 1);
}
void aclTensor::SetDataType(op::DataType type) { described_.SetDataType(type); }
void aclTensor::SetViewFormat(op::Format format) { viewFormat_ = format; }
void aclTensor::SetStorageFormat(op::Format format) { described_.SetStorageFormat(format); }
void aclTensor::SetOriginalFormat(op::Format format) { described_.SetOriginFormat(format); }
void aclTensor::SetFromWorkspace(bool fromWorkspace) const {
  storage_->fromWorkspace = fromWorkspace;
}

void aclTensor::SetStorageAddr(void* address) const {
  storage_->address = address;
  described_.MutableTensorData().SetAddr(address, nullptr);
}
