// Element-wise vector calls, each in its count form and in its form with a mask and repeats.
#pragma once

#include "opcov/ascendc/vectors.h"

namespace opcov::aicore {

// Sources of another type than `dst` are widened to it first.
void Elementwise(const char* call, Op op, const Lanes& lanes, const Operand& dst, const Operand& a,
                 const Operand& b = {}, const Operand& c = {});

}  // namespace opcov::aicore

#define OPCOV_UNARY(name, op)                                                                     \
  template <typename T>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {         \
    using namespace opcov::aicore;                                                                \
    Elementwise(#name, Op::op, Lanes::First(count), dst, src);                                    \
  }                                                                                               \
  template <typename T, bool isSetMask = true>                                                    \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, opcov::aicore::Mask mask,       \
            uint8_t repeats, const UnaryRepeatParams& p) {                                        \
    using namespace opcov::aicore;                                                                \
    Elementwise(#name, Op::op, {mask, repeats, isSetMask}, {dst, p.dstBlkStride, p.dstRepStride}, \
                {src, p.srcBlkStride, p.srcRepStride});                                           \
  }

// The arguments after `op` are its operands, out of the destination `d` and the sources `a` and
// `b`.
#define OPCOV_BINARY(name, op, ...)                                                            \
  template <typename T>                                                                        \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            const int32_t& count) {                                                            \
    using namespace opcov::aicore;                                                             \
    const Operand d(dst), a(src0), b(src1);                                                    \
    Elementwise(#name, Op::op, Lanes::First(count), d, __VA_ARGS__);                           \
  }                                                                                            \
  template <typename T, bool isSetMask = true>                                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            opcov::aicore::Mask mask, uint8_t repeats, const BinaryRepeatParams& p) {          \
    using namespace opcov::aicore;                                                             \
    const Operand d(dst, p.dstBlkStride, p.dstRepStride),                                      \
        a(src0, p.src0BlkStride, p.src0RepStride), b(src1, p.src1BlkStride, p.src1RepStride);  \
    Elementwise(#name, Op::op, {mask, repeats, isSetMask}, d, __VA_ARGS__);                    \
  }

#define OPCOV_WITH_SCALAR(name, op)                                                               \
  template <typename T, bool isSetMask = true>                                                    \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar,                \
            const int32_t& count) {                                                               \
    using namespace opcov::aicore;                                                                \
    const T value = scalar;                                                                       \
    Elementwise(#name, Op::op, Lanes::First(count, isSetMask), dst, src, Operand::Scalar(value)); \
  }                                                                                               \
  template <typename T, bool isSetMask = true>                                                    \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar,                \
            opcov::aicore::Mask mask, uint8_t repeats, const UnaryRepeatParams& p) {              \
    using namespace opcov::aicore;                                                                \
    const T value = scalar;                                                                       \
    Elementwise(#name, Op::op, {mask, repeats, isSetMask}, {dst, p.dstBlkStride, p.dstRepStride}, \
                {src, p.srcBlkStride, p.srcRepStride}, Operand::Scalar(value));                   \
  }

namespace AscendC {

OPCOV_UNARY(Abs, kAbs)
OPCOV_UNARY(Exp, kExp)
OPCOV_UNARY(Ln, kLn)
OPCOV_UNARY(Not, kNot)
OPCOV_UNARY(Reciprocal, kReciprocal)
OPCOV_UNARY(Relu, kRelu)
OPCOV_UNARY(Rsqrt, kRsqrt)
OPCOV_UNARY(Sqrt, kSqrt)

OPCOV_BINARY(Add, kAdd, a, b)
OPCOV_BINARY(Sub, kSub, a, b)
OPCOV_BINARY(Mul, kMul, a, b)
OPCOV_BINARY(Div, kDiv, a, b)
OPCOV_BINARY(Max, kMax, a, b)
OPCOV_BINARY(Min, kMin, a, b)
OPCOV_BINARY(And, kAnd, a, b)
OPCOV_BINARY(Or, kOr, a, b)
OPCOV_BINARY(AddRelu, kAddRelu, a, b)
OPCOV_BINARY(SubRelu, kSubRelu, a, b)
OPCOV_BINARY(FusedMulAdd, kMulAdd, a, d, b)
OPCOV_BINARY(MulAddRelu, kMulAddRelu, a, d, b)

OPCOV_WITH_SCALAR(Adds, kAdd)
OPCOV_WITH_SCALAR(Muls, kMul)
OPCOV_WITH_SCALAR(Maxs, kMax)
OPCOV_WITH_SCALAR(Mins, kMin)
OPCOV_WITH_SCALAR(LeakyRelu, kLeakyRelu)
OPCOV_WITH_SCALAR(ShiftLeft, kShiftLeft)
OPCOV_WITH_SCALAR(ShiftRight, kShiftRight)

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const T& scalar, const int32_t& count) {
  using namespace opcov::aicore;
  const T value = scalar;
  Elementwise(__func__, Op::kCopy, Lanes::First(count), dst, Operand::Scalar(value));
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const T& scalar, opcov::aicore::Mask mask,
               uint8_t repeats, uint16_t blockStride, uint8_t repeatStride) {
  using namespace opcov::aicore;
  const T value = scalar;
  Elementwise(__func__, Op::kCopy, {mask, repeats, isSetMask}, {dst, blockStride, repeatStride},
              Operand::Scalar(value));
}

}  // namespace AscendC
