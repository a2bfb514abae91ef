// Tensors, scalars and arrays, as the caller makes and inspects them.
#include "acl/src/device.h"
#include "opbase/src/plan.h"
#include "opdev/shape_utils.h"

namespace {

template <typename Object, typename... Arguments>
Object* Create(Arguments... arguments) {
  try {
    return new Object(arguments...);
  } catch (const std::exception& error) {
    opcov::host::Fail(ACLNN_ERR_INNER, "%s", error.what());
    return nullptr;
  }
}

template <typename T>
aclnnStatus Delete(const T* object) {
  delete object;
  return ACLNN_SUCCESS;
}

template <typename List>
aclnnStatus DeleteWithMembers(const List* list) {
  for (uint64_t i = 0; list != nullptr && i < list->Size(); ++i) delete (*list)[i];
  return Delete(list);
}

template <typename List>
aclnnStatus ReportSize(const List* list, uint64_t* size) {
  if (list == nullptr || size == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *size = list->Size();
  return ACLNN_SUCCESS;
}

aclnnStatus ReportNumbers(const std::vector<int64_t>& numbers, int64_t** copy, uint64_t* count) {
  if (copy == nullptr || count == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *count = numbers.size();
  *copy = new int64_t[numbers.size()];
  std::copy(numbers.begin(), numbers.end(), *copy);
  return ACLNN_SUCCESS;
}

}  // namespace

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewRank,
                          aclDataType dataType, const int64_t* strides, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageRank,
                          void* data) {
  if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  // What is not given stays as it was.
  if (viewDims != nullptr && viewRank > 0) op::ToShape(viewDims, viewRank, tensor->viewShape_);
  if (strides != nullptr) {
    tensor->viewStrides_.assign(strides, strides + std::min(viewRank, op::MAX_DIM_NUM));
  } else {
    op::ToContiguousStrides(tensor->viewShape_, tensor->viewStrides_);
  }
  if (storageDims != nullptr && storageRank > 0) {
    op::ToShape(storageDims, storageRank, tensor->described_.MutableStorageShape());
    tensor->SetOriginalShape(tensor->GetStorageShape());
  }
  if (data != nullptr) tensor->SetStorageAddr(data);
  tensor->SetViewOffset(offset);
  tensor->SetDataType(op::ToOpDataType(dataType));
  tensor->SetViewFormat(static_cast<op::Format>(format));
  tensor->SetStorageFormat(op::ToOpFormat(format));
  tensor->SetOriginalFormat(op::ToOpFormat(format));
  return ACLNN_SUCCESS;
}

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewRank, aclDataType dataType,
                           const int64_t* strides, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageRank, void* data) {
  if ((viewDims == nullptr && viewRank > 0) || (storageDims == nullptr && storageRank > 0))
    return nullptr;
  auto* tensor = new aclTensor;
  tensor->storage_ = std::make_shared<aclStorage>();
  tensor->described_.SetPlacement(gert::kOnDeviceHbm);
  aclInitTensor(tensor, viewDims, viewRank, dataType, strides, offset, format, storageDims,
                storageRank, data);
  return tensor;
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return value != nullptr ? Create<aclScalar>(value, op::ToOpDataType(dataType)) : nullptr;
}

aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t size) {
  return Create<aclIntArray>(values, size);
}
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t size) {
  return Create<aclFloatArray>(values, size);
}
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t size) {
  return Create<aclBoolArray>(values, size);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* values, uint64_t size) {
  return Create<aclTensorList>(values, size);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* values, uint64_t size) {
  return Create<aclScalarList>(values, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return Delete(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return Delete(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return Delete(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return Delete(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return Delete(array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* list) { return DeleteWithMembers(list); }
aclnnStatus aclDestroyScalarList(const aclScalarList* list) { return DeleteWithMembers(list); }

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return ReportSize(array, size);
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return ReportSize(array, size);
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return ReportSize(array, size);
}
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size) {
  return ReportSize(list, size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size) {
  return ReportSize(list, size);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank) {
  if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  opcov::host::AnnounceIfNotModelled(tensor->GetData(), 1);  // A kernel may decide the shape.
  return ReportNumbers(op::ToShapeVector(tensor->GetViewShape()), dims, rank);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank) {
  if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  return ReportNumbers(op::ToShapeVector(tensor->GetStorageShape()), dims, rank);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
  if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  return ReportNumbers(tensor->GetViewStrides(), strides, rank);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  if (tensor == nullptr || offset == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *offset = tensor->GetViewOffset();
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  if (tensor == nullptr || format == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *format = op::ToAclFormat(tensor->GetViewFormat());
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  if (tensor == nullptr || dataType == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *dataType = op::ToAclDataType(tensor->GetDataType());
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** address) {
  if (tensor == nullptr || address == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *address = tensor->GetStorageAddr();
  return ACLNN_SUCCESS;
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* address) {
  if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  tensor->SetStorageAddr(address);
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnInit(const char*) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }
