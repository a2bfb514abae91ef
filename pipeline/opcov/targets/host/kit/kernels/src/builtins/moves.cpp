// The built-in operators that move elements.
#include "kernels/src/builtins/builtins.h"
#include "opbase/src/plan.h"
#include "opdev/shape_utils.h"

namespace l0op {

using namespace opcov::host;

namespace {

MaybeShape Permuted(const op::Shape& shape, const Numbers& order) {
  if (order.size() != shape.GetDimNum()) return {};
  op::Shape result;
  uint32_t seen = 0;
  for (int64_t dim : order) {
    const auto axis = AxisOf(dim, order.size());
    if (!axis || (seen >> *axis & 1) != 0) return {};
    seen |= 1 << *axis;
    result.AppendDim(shape[*axis]);
  }
  return result;
}

// A size of -1 takes the rest of the axis.
MaybeShape Sliced(const op::Shape& shape, const Numbers& offsets, const Numbers& sizes) {
  if (offsets.size() != shape.GetDimNum() || sizes.size() != offsets.size()) return {};
  op::Shape result;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const int64_t offset = offsets[axis] < 0 ? offsets[axis] + shape[axis] : offsets[axis];
    if (offset < 0 || sizes[axis] < -1 || std::max<int64_t>(sizes[axis], 0) > shape[axis] - offset)
      return {};
    result.AppendDim(sizes[axis] == -1 ? shape[axis] - offset : sizes[axis]);
  }
  return result;
}

MaybeShape Stretched(const op::Shape& shape, const aclIntArray* dims) {
  op::Shape wanted, merged;
  op::ToShape(dims->GetData(), dims->Size(), wanted);
  return op::BroadcastInferShape(shape, wanted, merged) && merged == wanted ? MaybeShape(wanted)
                                                                            : std::nullopt;
}

MaybeShape Joined(const aclTensorList& tensors, int64_t dim) {
  op::Shape joined = tensors[0]->GetViewShape();
  const auto axis = AxisOf(dim, joined.GetDimNum());
  for (uint64_t i = 1; axis && i < tensors.Size(); ++i) {
    op::Shape next = tensors[i]->GetViewShape();
    if (__builtin_add_overflow(joined[*axis], next[*axis], &next[*axis])) return {};
    joined[*axis] = next[*axis];
    if (joined != next) return {};
  }
  return axis ? MaybeShape(joined) : std::nullopt;
}

const aclTensor* QueuePad(const char* type, const aclTensor* tensor, const aclTensor* pads,
                          bool inPairs, aclOpExecutor* executor) {
  const auto numbers = NumbersOf(*pads->GetTensor());
  const MaybeShape shape =
      numbers ? Padded(tensor->GetViewShape(), *numbers, inPairs, 1) : std::nullopt;
  return QueueBuiltIn(type, {tensor}, AllocResult(type, shape, tensor, executor), executor);
}

const aclTensor* Reblock(const aclTensor* tensor, op::Format format, int64_t groups,
                         size_t elementBytes, aclOpExecutor* executor) {
  if (tensor == nullptr) return nullptr;
  format = op::GetPrimaryFormat(format);
  if (op::GetPrimaryFormat(tensor->GetStorageFormat()) == format) return tensor;
  if (op::IsPrivateFormat(format)) {
    const int c0Code = __builtin_ctz(32 / std::min<size_t>(elementBytes, 32)) + 1;
    format = static_cast<op::Format>(op::GetFormatFromSub(format, groups) | c0Code << 24);
  }
  const op::Shape& shape = tensor->GetOriginalShape();
  aclTensor* result = executor->AllocTensor(shape, shape, tensor->GetDataType(), format,
                                            tensor->GetOriginalFormat());
  if (result == nullptr || DeriveStorageShape(*result) != ACLNN_SUCCESS) return nullptr;
  return QueueBuiltIn("TransData", {tensor}, result, executor);
}

aclTensor* Writable(const aclTensor* tensor) { return const_cast<aclTensor*>(tensor); }

}  // namespace

OPCOV_BUILT_IN const aclTensor* Transpose(const aclTensor* tensor, const aclIntArray* order,
                                          aclOpExecutor* executor) {
  const MaybeShape shape = Permuted(tensor->GetViewShape(), NumbersOf(order));
  return QueueBuiltIn(__func__, {tensor}, AllocResult(__func__, shape, tensor, executor), executor);
}

OPCOV_BUILT_IN const aclTensor* Transpose(const aclTensor* tensor, const aclTensor* out,
                                          const aclTensor* order, aclOpExecutor* executor) {
  return QueueBuiltIn(__func__, {tensor, order}, Writable(out), executor);
}

OPCOV_BUILT_IN const aclTensor* Slice(const aclTensor* tensor, const aclIntArray* offsets,
                                      const aclIntArray* sizes, aclOpExecutor* executor) {
  const MaybeShape shape = Sliced(tensor->GetViewShape(), NumbersOf(offsets), NumbersOf(sizes));
  return QueueBuiltIn(__func__, {tensor}, AllocResult(__func__, shape, tensor, executor), executor);
}

OPCOV_BUILT_IN const aclTensor* Slice(const aclTensor* tensor, const aclTensor* out,
                                      const aclTensor* offsets, const aclTensor* sizes,
                                      aclOpExecutor* executor) {
  return QueueBuiltIn(__func__, {tensor, offsets, sizes}, Writable(out), executor);
}

OPCOV_BUILT_IN const aclTensor* BroadcastTo(const aclTensor* tensor, const aclIntArray* dims,
                                            aclOpExecutor* executor) {
  const MaybeShape shape = Stretched(tensor->GetViewShape(), dims);
  return QueueBuiltIn(__func__, {tensor}, AllocResult(__func__, shape, tensor, executor), executor);
}

OPCOV_BUILT_IN const aclTensor* BroadcastTo(const aclTensor* tensor, const aclTensor* out,
                                            const aclTensor* dims, aclOpExecutor* executor) {
  return QueueBuiltIn(__func__, {tensor, dims}, Writable(out), executor);
}

OPCOV_BUILT_IN const aclTensor* TensorMove(const aclTensor* tensor, const aclTensor* out,
                                           aclOpExecutor* executor) {
  return QueueBuiltIn(__func__, {tensor}, Writable(out), executor);
}

OPCOV_BUILT_IN aclTensor* ConcatD(const aclTensorList* tensors, int64_t dim, op::DataType type,
                                  aclOpExecutor* executor) {
  return QueueBuiltIn(__func__, {tensors},
                      AllocResult(__func__, Joined(*tensors, dim), (*tensors)[0], executor, type),
                      executor);
}

OPCOV_BUILT_IN aclTensor* ConcatD(const aclTensorList* tensors, int64_t dim,
                                  aclOpExecutor* executor) {
  return ConcatD(tensors, dim, (*tensors)[0]->GetDataType(), executor);
}

OPCOV_BUILT_IN const aclTensorList* SplitV(const aclTensor* tensor, const aclIntArray* sizes,
                                           int64_t dim, aclOpExecutor* executor) {
  op::Shape shape = tensor->GetViewShape();
  const auto axis = AxisOf(dim, shape.GetDimNum());
  std::vector<const aclTensor*> parts;
  for (int64_t size : NumbersOf(sizes)) {
    if (axis) shape[*axis] = size;
    aclTensor* part = AllocResult(__func__, axis && size >= 0 ? MaybeShape(shape) : std::nullopt,
                                  tensor, executor);
    if (QueueBuiltIn(__func__, {tensor}, part, executor) == nullptr) return nullptr;
    parts.push_back(part);
  }
  return executor->AllocTensorList(parts.data(), parts.size());
}

OPCOV_BUILT_IN const aclTensor* Pad(const aclTensor* tensor, const aclTensor* pads,
                                    aclOpExecutor* executor) {
  return QueuePad(__func__, tensor, pads, true, executor);
}

OPCOV_BUILT_IN const aclTensor* PadV3(const aclTensor* tensor, const aclTensor* pads,
                                      const aclTensor* /*value*/, const std::string& /*mode*/,
                                      bool inPairs, aclOpExecutor* executor) {
  return QueuePad(__func__, tensor, pads, inPairs, executor);
}

OPCOV_BUILT_IN const aclTensor* TransData(const aclTensor* tensor, op::Format format,
                                          int64_t groups, aclOpExecutor* executor) {
  return Reblock(tensor, format, groups,
                 tensor != nullptr ? op::TypeSize(tensor->GetDataType()) : 0, executor);
}

// It blocks 32-bit types as it does 16-bit ones.
OPCOV_BUILT_IN const aclTensor* TransDataSpecial(const aclTensor* tensor, op::Format format,
                                                 int64_t groups, aclOpExecutor* executor) {
  const size_t bytes = tensor != nullptr ? op::TypeSize(tensor->GetDataType()) : 0;
  return Reblock(tensor, format, groups, bytes == 4 ? 2 : bytes, executor);
}

}  // namespace l0op
