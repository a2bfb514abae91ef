// The built-in operators that compute.
#include "kernels/src/builtins/builtins.h"
#include "opdev/shape_utils.h"

namespace l0op {

using namespace opcov::host;

namespace {

MaybeShape Broadcast(std::initializer_list<const aclTensor*> tensors) {
  op::Shape shape;
  for (const aclTensor* tensor : tensors) {
    if (!op::BroadcastInferShape(shape, tensor->GetViewShape(), shape)) return {};
  }
  return shape;
}

aclTensor* AllocPlain(const char* type, const MaybeShape& shape, const aclTensor* like,
                      op::DataType dtype, aclOpExecutor* executor) {
  return shape ? executor->AllocTensor(*shape, dtype) : AllocResult(type, shape, like, executor);
}

aclTensor* QueueUnary(const char* type, const aclTensor* tensor, aclOpExecutor* executor,
                      std::initializer_list<op::OpArg> attributes = {}) {
  return QueueBuiltIn(type, {tensor},
                      executor->AllocTensor(tensor->GetViewShape(), tensor->GetDataType()),
                      executor, attributes);
}

// fp32 with a 16-bit float gives fp32; any other pair has been cast to one type.
op::DataType ResultType(const aclTensor* first, const aclTensor* second) {
  const bool widened = second->GetDataType() == ge::DT_FLOAT &&
                       op::CheckType(first->GetDataType(), {ge::DT_FLOAT16, ge::DT_BF16});
  return widened ? ge::DT_FLOAT : first->GetDataType();
}

aclTensor* QueueBinary(const char* type, const aclTensor* first, const aclTensor* second,
                       op::DataType dtype, aclOpExecutor* executor,
                       std::initializer_list<op::OpArg> attributes = {}) {
  return QueueBuiltIn(type, {first, second},
                      AllocPlain(type, Broadcast({first, second}), first, dtype, executor),
                      executor, attributes);
}

aclTensor* QueueReduction(const char* type, const aclTensor* tensor, const aclIntArray* dims,
                          bool keepDims, aclOpExecutor* executor) {
  const MaybeShape shape = Reduced(tensor->GetViewShape(), NumbersOf(dims), keepDims);
  return QueueBuiltIn(type, {tensor},
                      AllocPlain(type, shape, tensor, tensor->GetDataType(), executor), executor);
}

std::tuple<aclTensor*, aclTensor*> QueueRanking(const char* type, const aclTensor* tensor,
                                                const MaybeShape& shape, op::DataType indexType,
                                                aclOpExecutor* executor) {
  return {QueueBuiltIn(type, {tensor}, AllocResult(type, shape, tensor, executor), executor),
          QueueBuiltIn(type, {tensor}, AllocResult(type, shape, tensor, executor, indexType),
                       executor)};
}

}  // namespace

#define OPCOV_UNARY(Name)                                                                  \
  OPCOV_BUILT_IN const aclTensor* Name(const aclTensor* tensor, aclOpExecutor* executor) { \
    return QueueUnary(#Name, tensor, executor);                                            \
  }
#define OPCOV_BINARY(Name, dtype)                                                       \
  OPCOV_BUILT_IN const aclTensor* Name(const aclTensor* first, const aclTensor* second, \
                                       aclOpExecutor* executor) {                       \
    return QueueBinary(#Name, first, second, dtype, executor);                          \
  }
#define OPCOV_REDUCTION(Name, type)                                                      \
  OPCOV_BUILT_IN const aclTensor* Name(const aclTensor* tensor, const aclIntArray* dims, \
                                       bool keepDims, aclOpExecutor* executor) {         \
    return QueueReduction(type, tensor, dims, keepDims, executor);                       \
  }

OPCOV_UNARY(Abs)
OPCOV_UNARY(Exp)
OPCOV_UNARY(OnesLike)
OPCOV_UNARY(Rsqrt)
OPCOV_UNARY(ZerosLike)

OPCOV_BINARY(Add, ResultType(first, second))
OPCOV_BINARY(Div, ResultType(first, second))
OPCOV_BINARY(Maximum, ResultType(first, second))
OPCOV_BINARY(Minimum, ResultType(first, second))
OPCOV_BINARY(Mod, ResultType(first, second))
OPCOV_BINARY(Mul, ResultType(first, second))
OPCOV_BINARY(Pow, ResultType(first, second))
OPCOV_BINARY(RealDiv, ResultType(first, second))
OPCOV_BINARY(RightShift, ResultType(first, second))
OPCOV_BINARY(Sub, ResultType(first, second))
OPCOV_BINARY(Equal, ge::DT_BOOL)
OPCOV_BINARY(Greater, ge::DT_BOOL)
OPCOV_BINARY(Less, ge::DT_BOOL)
OPCOV_BINARY(LogicalAnd, ge::DT_BOOL)
OPCOV_BINARY(LogicalOr, ge::DT_BOOL)
OPCOV_BINARY(NotEqual, ge::DT_BOOL)

OPCOV_REDUCTION(ReduceAny, "ReduceAny")
OPCOV_REDUCTION(ReduceMean, "ReduceMean")
OPCOV_REDUCTION(ReduceMin, "ReduceMin")
OPCOV_REDUCTION(ReduceSumOp, "ReduceSum")

OPCOV_BUILT_IN const aclTensor* ReduceMean(const aclTensor* tensor, const aclIntArray* dims,
                                           bool keepDims, bool noDimsMeansNone,
                                           aclOpExecutor* executor) {
  if (noDimsMeansNone && dims->Size() == 0) return QueueUnary(__func__, tensor, executor);
  return QueueReduction(__func__, tensor, dims, keepDims, executor);
}

OPCOV_BUILT_IN const aclTensor* Muls(const aclTensor* tensor, float factor,
                                     aclOpExecutor* executor) {
  return QueueUnary(__func__, tensor, executor, {factor});
}

OPCOV_BUILT_IN const aclTensor* Log(const aclTensor* tensor, float /*base*/, float /*scale*/,
                                    float /*shift*/, aclOpExecutor* executor) {
  return QueueUnary(__func__, tensor, executor);
}

OPCOV_BUILT_IN const aclTensor* Axpy(const aclTensor* first, const aclTensor* second, float alpha,
                                     aclOpExecutor* executor) {
  return QueueBinary(__func__, first, second, first->GetDataType(), executor, {alpha});
}

OPCOV_BUILT_IN const aclTensor* SelectV2(const aclTensor* condition, const aclTensor* first,
                                         const aclTensor* second, aclOpExecutor* executor) {
  aclTensor* result = AllocPlain(__func__, Broadcast({condition, first, second}), first,
                                 first->GetDataType(), executor);
  return QueueBuiltIn(__func__, {condition, first, second}, result, executor);
}

OPCOV_BUILT_IN const aclTensor* Fill(const aclTensor* dims, const aclTensor* value,
                                     const aclIntArray* lengths, aclOpExecutor* executor) {
  op::Shape shape;
  op::ToShape(lengths->GetData(), lengths->Size(), shape);
  return QueueBuiltIn(__func__, {dims, value}, executor->AllocTensor(shape, value->GetDataType()),
                      executor);
}

OPCOV_BUILT_IN const aclTensor* Arange(const aclScalar*, const aclScalar*, const aclScalar*,
                                       const aclTensor* like, bool /*closed*/,
                                       aclOpExecutor* executor) {
  return QueueBuiltIn("Range", {}, executor->AllocTensor(like->GetViewShape(), like->GetDataType()),
                      executor);
}

OPCOV_BUILT_IN const aclTensor* Cumsum(const aclTensor* tensor, const aclTensor* dim,
                                       bool exclusive, bool reverse, aclOpExecutor* executor) {
  aclTensor* result = executor->AllocTensor(tensor->GetViewShape(), tensor->GetDataType());
  return QueueBuiltIn(__func__, {tensor, dim}, result, executor, {exclusive, reverse});
}

OPCOV_BUILT_IN const aclTensor* Cumsum(const aclTensor* tensor, const aclTensor* dim,
                                       aclOpExecutor* executor) {
  return Cumsum(tensor, dim, false, false, executor);
}

OPCOV_BUILT_IN const std::tuple<aclTensor*, aclTensor*> Sort(const aclTensor* tensor,
                                                             int64_t /*dim*/, bool /*descending*/,
                                                             bool /*stable*/,
                                                             op::DataType indexType,
                                                             aclOpExecutor* executor) {
  return QueueRanking(__func__, tensor, tensor->GetViewShape(), indexType, executor);
}

OPCOV_BUILT_IN std::tuple<aclTensor*, aclTensor*> Topk(const aclTensor* tensor, int64_t count,
                                                       int64_t dim, bool /*largest*/,
                                                       bool /*sorted*/, op::DataType indexType,
                                                       aclOpExecutor* executor) {
  op::Shape shape = tensor->GetViewShape();
  const auto axis = AxisOf(dim, shape.GetDimNum());
  if (axis) shape[*axis] = count;
  return QueueRanking(__func__, tensor, axis ? MaybeShape(shape) : std::nullopt, indexType,
                      executor);
}

}  // namespace l0op
