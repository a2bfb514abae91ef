// Sums and extremes: of pairs, blocks, repeats, whole tensors and rows.
#pragma once

#include "opcov/ascendc/vectors.h"

namespace AscendC {

enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX
};

struct SumParams {
  uint32_t outter = 1, inner, n;
};
struct MeanParams {
  uint32_t outter = 1, inner, n;
};

// Of a matrix, the axis that is kept (A) and the one that is reduced (R).
namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

}  // namespace AscendC

namespace opcov::aicore {

enum class Group : uint8_t { kPair, kBlock, kRepeat };

constexpr Op OpOf(AscendC::ReduceType type) {
  return type == AscendC::ReduceType::SUM   ? Op::kAdd
         : type == AscendC::ReduceType::MAX ? Op::kMax
                                            : Op::kMin;
}

// The repeat stride of `dst` counts the results of whole repeats.
void ReduceGroups(const char* call, Op op, Group group, const Lanes& lanes, const Operand& dst,
                  const Operand& src,
                  AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE);
void ReduceTensor(const char* call, Op op, Lanes lanes, const Operand& dst, const Operand& src,
                  char* temporary, bool withIndex);
// The bits of the last ReduceSum's result.
uint64_t LastSum();

struct Matrix {
  uint32_t rows, columns, pitch;
};
// Op::kDiv gives the mean. With no `temporary`, these use the free space.
void ReduceAxis(const char* call, Op op, const Operand& dst, const Operand& src,
                const Matrix& matrix, bool eachRow, const LocalView* temporary, bool inSource);
void ReduceRows(const char* call, Op op, const Operand& dst, const Operand& src,
                const Matrix& matrix, Type accumulator, const LocalView* temporary);

}  // namespace opcov::aicore

// The arguments after `group` are the call's mask and repeats, in its own order.
#define OPCOV_REDUCE_GROUPS(name, op, group, ...)                                          \
  template <typename T, bool isSetMask = true, typename U>                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, __VA_ARGS__,             \
            int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {            \
    using namespace opcov::aicore;                                                         \
    ReduceGroups(#name, Op::op, Group::group, {mask, repeats, isSetMask},                  \
                 Operand(dst, 1, dstRepStride), Operand(src, srcBlkStride, srcRepStride)); \
  }

#define OPCOV_REDUCE_BY_TYPE(name, group)                                                        \
  template <ReduceType type, typename T, typename U, bool isSetMask = true>                      \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, opcov::aicore::Mask mask,      \
            int32_t repeats, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) { \
    using namespace opcov::aicore;                                                               \
    ReduceGroups(#name, OpOf(type), Group::group, {mask, repeats, isSetMask},                    \
                 Operand(dst, 1, dstRepStride), Operand(src, srcBlkStride, srcRepStride));       \
  }

#define OPCOV_REDUCE_TO_EXTREME(ofRepeats, name, op)                                               \
  template <typename T, bool isSetMask = true>                                                     \
  void ofRepeats(const LocalTensor<T>& dst, const LocalTensor<T>& src, opcov::aicore::Mask mask,   \
                 int32_t repeats, int32_t dstRepStride, int32_t srcBlkStride,                      \
                 int32_t srcRepStride, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {       \
    using namespace opcov::aicore;                                                                 \
    ReduceGroups(__func__, Op::op, Group::kRepeat, {mask, repeats, isSetMask},                     \
                 Operand(dst, 1, dstRepStride), Operand(src, srcBlkStride, srcRepStride), order);  \
  }                                                                                                \
  template <typename T>                                                                            \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& temporary, \
            int32_t count, bool withIndex = false) {                                               \
    using namespace opcov::aicore;                                                                 \
    ReduceTensor(__func__, Op::op, Lanes::First(count), dst, src, temporary.view_.at, withIndex);  \
  }                                                                                                \
  template <typename T>                                                                            \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& temporary, \
            opcov::aicore::Mask mask, int32_t repeats, int32_t srcRepStride,                       \
            bool withIndex = false) {                                                              \
    using namespace opcov::aicore;                                                                 \
    ReduceTensor(__func__, Op::op, {mask, repeats}, dst, Operand(src, 1, srcRepStride),            \
                 temporary.view_.at, withIndex);                                                   \
  }

#define OPCOV_REDUCE_AXIS(name, op, temporary)                                             \
  using namespace opcov::aicore;                                                           \
  const uint32_t pitch = isPadded ? RoundUp(shape[1], kBlockBytes / sizeof(T)) : shape[1]; \
  ReduceAxis(#name, Op::op, dst, src, {shape[0], shape[1], pitch},                         \
             std::is_same_v<Axes, Pattern::Reduce::AR>, temporary, isReuseSource)

#define OPCOV_REDUCE_BY_PATTERN(name, op)                                                   \
  template <typename T, typename Axes, bool isReuseSource = false>                          \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t shape[],   \
            bool isPadded) {                                                                \
    OPCOV_REDUCE_AXIS(name, op, nullptr);                                                   \
  }                                                                                         \
  template <typename T, typename Axes, bool isReuseSource = false>                          \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                           \
            const LocalTensor<uint8_t>& temporary, const uint32_t shape[], bool isPadded) { \
    OPCOV_REDUCE_AXIS(name, op, &temporary.view_);                                          \
  }

// Their other template arguments are reserved, but for the type in which Mean adds.
#define OPCOV_REDUCE_ROWS(name, op, Accumulator, ...)                                             \
  template <typename T, __VA_ARGS__>                                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const name##Params& p) {        \
    using namespace opcov::aicore;                                                                \
    ReduceRows(#name, Op::op, dst, src, {p.outter, p.n, p.inner}, kTypeOf<Accumulator>, nullptr); \
  }                                                                                               \
  template <typename T, __VA_ARGS__>                                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& temporary, const name##Params& p) {                       \
    using namespace opcov::aicore;                                                                \
    ReduceRows(#name, Op::op, dst, src, {p.outter, p.n, p.inner}, kTypeOf<Accumulator>,           \
               &temporary.view_);                                                                 \
  }

namespace AscendC {

OPCOV_REDUCE_GROUPS(PairReduceSum, kAdd, kPair, int32_t repeats, opcov::aicore::Mask mask)
OPCOV_REDUCE_GROUPS(BlockReduceSum, kAdd, kBlock, int32_t repeats, opcov::aicore::Mask mask)
OPCOV_REDUCE_GROUPS(BlockReduceMax, kMax, kBlock, int32_t repeats, opcov::aicore::Mask mask)
OPCOV_REDUCE_GROUPS(BlockReduceMin, kMin, kBlock, int32_t repeats, opcov::aicore::Mask mask)
OPCOV_REDUCE_GROUPS(WholeReduceSum, kAdd, kRepeat, opcov::aicore::Mask mask, int32_t repeats)
OPCOV_REDUCE_BY_TYPE(ReducePairElem, kPair)
OPCOV_REDUCE_BY_TYPE(ReduceDataBlock, kBlock)
OPCOV_REDUCE_TO_EXTREME(WholeReduceMax, ReduceMax, kMax)
OPCOV_REDUCE_TO_EXTREME(WholeReduceMin, ReduceMin, kMin)

template <ReduceType type, typename T, typename U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, opcov::aicore::Mask mask,
                  int32_t repeats, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  using namespace opcov::aicore;
  ReduceGroups(__func__, OpOf(type), Group::kRepeat, {mask, repeats, isSetMask},
               Operand(dst, 1, dstRepStride), Operand(src, srcBlkStride, srcRepStride),
               type == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order);
}

// A repeat gives one element, so `dstBlkStride` means nothing.
template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                     int32_t mask, int32_t /*dstBlkStride*/, int32_t srcBlkStride,
                     int32_t dstRepStride, int32_t srcRepStride) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeats, dstRepStride, srcBlkStride, srcRepStride);
}

template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& temporary, int32_t count) {
  using namespace opcov::aicore;
  ReduceTensor(__func__, Op::kAdd, Lanes::First(count, isSetMask), dst, src, temporary.view_.at,
               false);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& temporary, opcov::aicore::Mask mask, int32_t repeats,
               int32_t srcRepStride) {
  using namespace opcov::aicore;
  ReduceTensor(__func__, Op::kAdd, {mask, repeats}, dst, Operand(src, 1, srcRepStride),
               temporary.view_.at, false);
}

template <typename T>
T GetAccVal() {
  const uint64_t bits = opcov::aicore::LastSum();
  return *reinterpret_cast<const T*>(&bits);
}

template <typename T>
T GetReduceRepeatSumSpr() {
  return GetAccVal<T>();
}

OPCOV_REDUCE_BY_PATTERN(ReduceSum, kAdd)
OPCOV_REDUCE_BY_PATTERN(ReduceMax, kMax)
OPCOV_REDUCE_BY_PATTERN(ReduceMin, kMin)
OPCOV_REDUCE_BY_PATTERN(ReduceProd, kMul)
OPCOV_REDUCE_BY_PATTERN(ReduceMean, kDiv)
OPCOV_REDUCE_BY_PATTERN(ReduceAny, kMax)
OPCOV_REDUCE_BY_PATTERN(ReduceAll, kMin)
OPCOV_REDUCE_ROWS(Sum, kAdd, T, int32_t = -1, bool = false, bool = false)
OPCOV_REDUCE_ROWS(Mean, kDiv, U, typename U = T, bool = false, bool = false, int32_t = -1)

}  // namespace AscendC
