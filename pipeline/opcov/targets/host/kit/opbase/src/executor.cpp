// What an executor allocates in the first phase.

#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "opbase/src/experiments.h"
#include "opbase/src/plan.h"

namespace opcov::host {
namespace {

// Host tensors hold shapes and tables. Past this size, allocating one fails.
constexpr uint64_t kLargestHostTensor = uint64_t{1} << 30;

template <typename Object, typename... Arguments>
Object* Own(ExecutorState& state, const Arguments&... arguments) {
  auto object = std::make_shared<Object>(arguments...);
  state.owned.push_back(object);
  return object.get();
}

template <typename Object, typename... Arguments>
Object* TryToOwn(const char* call, ExecutorState& state, const Arguments&... arguments) {
  if (FailsOnRequest(call)) return nullptr;
  try {
    return Own<Object>(state, arguments...);
  } catch (const std::exception& error) {
    Fail(ACLNN_ERR_INNER, "%s: %s", call, error.what());
    return nullptr;
  }
}

aclTensor* MoveToHost(aclTensor* tensor) {
  if (tensor == nullptr) return nullptr;
  const uint64_t count = tensor->Size();
  const uint64_t bytes = op::CalcShapeBytes(count, tensor->GetDataType());
  if (std::max(count, bytes) > kLargestHostTensor) {
    Fail(ACLNN_ERR_INNER, "no room on the host for %s", tensor->ToString().GetString());
    return nullptr;
  }
  aclStorage& storage = *tensor->storage_;
  storage.fromWorkspace = false;
  storage.onHost = true;
  // Even an empty tensor has an address.
  storage.hostBytes.resize(std::max<uint64_t>(bytes, 1));
  tensor->described_.SetPlacement(gert::kOnHost);
  tensor->described_.SetSize(bytes);
  tensor->SetStorageAddr(storage.hostBytes.data());
  return tensor;
}

// opbase converts to these types too, so what follows is not the operator's fault.
aclTensor* RefuseType(op::DataType type) {
  NoteGap("a conversion to a type that has no CPU model");
  Fail(ACL_ERROR_API_NOT_SUPPORT, "cannot convert values to %s", op::ToString(type).GetString());
  return nullptr;
}

}  // namespace

aclTensor* NewTensor(ExecutorState& state, const op::Shape& shape, op::DataType type,
                     op::Format format) {
  aclTensor* tensor = Own<aclTensor>(state);
  tensor->storage_ = std::make_shared<aclStorage>();
  tensor->SetFromWorkspace(true);
  tensor->described_.SetPlacement(gert::kOnDeviceHbm);
  tensor->SetDataType(type);
  tensor->SetViewShape(shape);
  tensor->SetStorageShape(shape);
  tensor->SetOriginalShape(shape);
  tensor->SetViewFormat(format);
  tensor->SetStorageFormat(format);
  tensor->SetOriginalFormat(format);
  return tensor;
}

aclTensor* NewView(ExecutorState& state, const aclTensor* tensor, const op::Shape& shape,
                   int64_t offset) {
  aclTensor* view = Own<aclTensor>(state);
  view->storage_ = tensor->storage_;
  view->described_ =
      op::Tensor(op::StorageShape(), tensor->described_.GetFormat(), tensor->GetPlacement(),
                 tensor->GetDataType(), tensor->GetStorageAddr());
  view->SetViewFormat(tensor->GetViewFormat());
  view->SetViewShape(shape);
  view->SetStorageShape(shape);
  view->SetOriginalShape(shape);
  view->SetViewOffset(offset);
  return view;
}

}  // namespace opcov::host

using namespace opcov::host;

aclOpExecutor::aclOpExecutor() : state(std::make_unique<ExecutorState>()) {
  AdoptArguments(*state);
}

aclOpExecutor::~aclOpExecutor() {
  if (state->handedOver) ForgetExecutor(this);
}

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& shape, op::DataType type,
                                      op::Format format) {
  return FailsOnRequest(__func__) ? nullptr : NewTensor(*state, shape, type, format);
}

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& storageShape, const op::Shape& originalShape,
                                      op::DataType type, op::Format storageFormat,
                                      op::Format originalFormat) {
  aclTensor* tensor = AllocTensor(originalShape, type, originalFormat);
  if (tensor == nullptr) return nullptr;
  tensor->SetStorageShape(storageShape);
  tensor->SetStorageFormat(storageFormat);
  return tensor;
}

aclTensor* aclOpExecutor::AllocTensor(op::DataType type, op::Format storageFormat,
                                      op::Format originalFormat) {
  return AllocTensor(op::Shape(), op::Shape(), type, storageFormat, originalFormat);
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape,
                                     int64_t offset) {
  return FailsOnRequest(__func__) ? nullptr : NewView(*state, tensor, shape, offset);
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape,
                                     const op::Shape& storageShape, const op::Strides& strides,
                                     int64_t offset) {
  const int64_t stored = storageShape.GetShapeSize();
  if (offset < 0 || offset > stored) {
    Fail(ACLNN_ERR_INNER, "the offset %ld lies outside a storage of %ld elements", offset, stored);
    return nullptr;
  }
  aclTensor* view = CreateView(tensor, shape, offset);
  if (view == nullptr) return nullptr;
  view->SetStorageShape({stored - offset});
  view->SetViewStrides(strides);
  gert::Stride seenByTiling;
  for (int64_t stride : strides) seenByTiling.AppendStride(stride);
  view->described_.SetView(seenByTiling, offset);
  return view;
}

aclTensor* aclOpExecutor::AllocHostTensor(const op::Shape& shape, op::DataType type,
                                          op::Format format) {
  return MoveToHost(AllocTensor(shape, type, format));
}

aclTensor* aclOpExecutor::AllocHostTensor(const op::Shape& storageShape,
                                          const op::Shape& originalShape, op::DataType type,
                                          op::Format storageFormat, op::Format originalFormat) {
  return MoveToHost(AllocTensor(storageShape, originalShape, type, storageFormat, originalFormat));
}

aclTensor* aclOpExecutor::HostTensorOf(const void* values, op::DataType from, uint64_t count,
                                       op::DataType type) {
  if (FailsOnRequest("ConvertToTensor")) return nullptr;
  if (!IsComputable(type) || op::IsComplexType(type)) return RefuseType(type);
  aclTensor* tensor =
      MoveToHost(NewTensor(*state, {static_cast<int64_t>(count)}, type, ge::FORMAT_ND));
  if (tensor != nullptr) Convert(from, values, type, tensor->GetStorageAddr(), count);
  return tensor;
}

const aclTensor* aclOpExecutor::ConvertToTensor(const aclIntArray* values, op::DataType type) {
  return ConvertToTensor(values->GetData(), values->Size(), type);
}

const aclTensor* aclOpExecutor::ConvertToTensor(const aclFloatArray* values, op::DataType type) {
  return ConvertToTensor(values->GetData(), values->Size(), type);
}

const aclTensor* aclOpExecutor::ConvertToTensor(const aclBoolArray* values, op::DataType type) {
  return ConvertToTensor(values->GetData(), values->Size(), type);
}

const aclTensor* aclOpExecutor::ConvertToTensor(const aclScalar* value, op::DataType type) {
  if (FailsOnRequest(__func__)) return nullptr;
  if (!IsComputable(type) || type == ge::DT_COMPLEX32) return RefuseType(type);
  aclTensor* tensor = MoveToHost(NewTensor(*state, op::Shape(), type, ge::FORMAT_ND));
  void* element = tensor->GetStorageAddr();
  if (type == ge::DT_BOOL) {
    *static_cast<bool*>(element) = value->ToBool();
  } else if (op::IsComplexType(type) || !op::IsComplexType(value->GetDataType())) {
    Convert(value->GetDataType(), value->GetData(), type, element, 1);
  }
  return tensor;
}

aclIntArray* aclOpExecutor::AllocIntArray(const int64_t* values, uint64_t size) {
  return TryToOwn<aclIntArray>(__func__, *state, values, size);
}
aclFloatArray* aclOpExecutor::AllocFloatArray(const float* values, uint64_t size) {
  return TryToOwn<aclFloatArray>(__func__, *state, values, size);
}
aclBoolArray* aclOpExecutor::AllocBoolArray(const bool* values, uint64_t size) {
  return TryToOwn<aclBoolArray>(__func__, *state, values, size);
}
aclTensorList* aclOpExecutor::AllocTensorList(const aclTensor* const* tensors, uint64_t size) {
  return TryToOwn<aclTensorList>(__func__, *state, tensors, size);
}
aclScalarList* aclOpExecutor::AllocScalarList(const aclScalar* const* scalars, uint64_t size) {
  return TryToOwn<aclScalarList>(__func__, *state, scalars, size);
}
aclScalar* aclOpExecutor::AllocScalar(const void* value, op::DataType type) {
  return TryToOwn<aclScalar>(__func__, *state, value, type);
}
aclScalar* aclOpExecutor::AllocScalar(op::fp16_t value) { return AllocScalar(value.toFloat()); }
