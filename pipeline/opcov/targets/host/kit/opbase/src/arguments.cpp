// Tensors, scalars and arrays: the caller's side and the operator's.
#include "acl/src/half.h"
#include "kernels/src/elements.h"
#include "opdev/shape_utils.h"

namespace {

template <typename T>
T ScalarAs(const aclScalar& scalar, op::DataType type) {
  T result{};
  opcov::host::Convert(scalar.type, scalar.bytes, type, &result, 1);
  return result;
}

template <typename List, typename T>
List* NewList(const T* values, uint64_t size) {
  if (values == nullptr && size > 0) return nullptr;
  return new List{{decltype(List::values)(values, values + size)}};
}

template <typename T>
aclnnStatus Delete(const T* object) {
  delete object;
  return ACLNN_SUCCESS;
}

template <typename List>
aclnnStatus DeleteWithMembers(const List* list) {
  if (list != nullptr) {
    for (const auto* member : list->values) delete member;
  }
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

const op::Shape& aclTensor::GetViewShape() const { return layout.shape; }
const op::Shape& aclTensor::GetStorageShape() const { return storageShape; }
const op::Shape& aclTensor::GetOriginalShape() const { return storageShape; }
const op::Strides& aclTensor::GetViewStrides() const { return layout.strides; }
int64_t aclTensor::GetViewOffset() const { return layout.offset; }
op::DataType aclTensor::GetDataType() const { return layout.type; }
op::Format aclTensor::GetStorageFormat() const { return format; }
op::Format aclTensor::GetViewFormat() const { return format; }
op::Format aclTensor::GetOriginalFormat() const { return format; }
int64_t aclTensor::Size() const { return layout.shape.GetShapeSize(); }
ge::AscendString aclTensor::ToString() const { return op::ToString(layout.shape); }

bool aclTensor::IsEmpty() const {
  const int64_t* end = &layout.shape[0] + layout.shape.GetDimNum();
  return std::find(&layout.shape[0], end, 0) != end;
}

op::fp16_t::operator float() const { return static_cast<float>(opcov::host::Half{val}.Value()); }

op::DataType aclScalar::GetDataType() const { return type; }
bool aclScalar::ToBool() const { return ScalarAs<bool>(*this, ge::DT_BOOL); }
int32_t aclScalar::ToInt32() const { return ScalarAs<int32_t>(*this, ge::DT_INT32); }
int64_t aclScalar::ToInt64() const { return ScalarAs<int64_t>(*this, ge::DT_INT64); }
float aclScalar::ToFloat() const { return ScalarAs<float>(*this, ge::DT_FLOAT); }
double aclScalar::ToDouble() const { return ScalarAs<double>(*this, ge::DT_DOUBLE); }
op::fp16_t aclScalar::ToFp16() const { return ScalarAs<op::fp16_t>(*this, ge::DT_FLOAT16); }
op::bfloat16 aclScalar::ToBf16() const { return ScalarAs<op::bfloat16>(*this, ge::DT_BF16); }

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewRank,
                          aclDataType dataType, const int64_t* strides, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageRank,
                          void* data) {
  if (tensor == nullptr || (viewDims == nullptr && viewRank > 0) ||
      (storageDims == nullptr && storageRank > 0)) {
    return ACLNN_ERR_PARAM_NULLPTR;
  }
  auto& layout = tensor->layout;
  layout.type = op::ToOpDataType(dataType);
  layout.offset = offset;
  op::ToShape(viewDims, viewRank, layout.shape);
  op::ToContiguousStrides(layout.shape, layout.strides);
  if (strides != nullptr) std::copy_n(strides, layout.strides.size(), layout.strides.begin());
  op::ToShape(storageDims, storageRank, tensor->storageShape);
  tensor->format =
      format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_MAX : static_cast<op::Format>(format);
  tensor->data = data;
  return ACLNN_SUCCESS;
}

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewRank, aclDataType dataType,
                           const int64_t* strides, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageRank, void* data) {
  auto tensor = std::make_unique<aclTensor>();
  const aclnnStatus status = aclInitTensor(tensor.get(), viewDims, viewRank, dataType, strides,
                                           offset, format, storageDims, storageRank, data);
  return status == ACLNN_SUCCESS ? tensor.release() : nullptr;
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  if (value == nullptr) return nullptr;
  auto* scalar = new aclScalar{op::ToOpDataType(dataType), {}};
  std::memcpy(scalar->bytes, value, aclDataTypeSize(dataType));
  return scalar;
}

aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t size) {
  return NewList<aclIntArray>(values, size);
}
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t size) {
  return NewList<aclFloatArray>(values, size);
}
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t size) {
  return NewList<aclBoolArray>(values, size);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* values, uint64_t size) {
  return NewList<aclTensorList>(values, size);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* values, uint64_t size) {
  return NewList<aclScalarList>(values, size);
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
  return ReportNumbers(op::ToShapeVector(tensor->layout.shape), dims, rank);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank) {
  if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  return ReportNumbers(op::ToShapeVector(tensor->storageShape), dims, rank);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
  if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  return ReportNumbers(tensor->layout.strides, strides, rank);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  if (tensor == nullptr || offset == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *offset = tensor->layout.offset;
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  if (tensor == nullptr || format == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *format = tensor->format == ge::FORMAT_MAX ? ACL_FORMAT_UNDEFINED
                                             : static_cast<aclFormat>(tensor->format);
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  if (tensor == nullptr || dataType == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  const op::DataType type = tensor->layout.type;
  *dataType = type == ge::DT_UNDEFINED ? ACL_DT_UNDEFINED : static_cast<aclDataType>(type);
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** address) {
  if (tensor == nullptr || address == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *address = tensor->data;
  return ACLNN_SUCCESS;
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* address) {
  if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  tensor->data = address;
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnInit(const char*) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }
