// Element-wise vector calls, each in its count form and in its form with a mask and repeats.
#pragma once

#include "opcov/ascendc/vectors.h"

namespace opcov::aicore {

// It calculates in the widest of the operands' types, and rounds to nearest for `dst`.
void Elementwise(const char* call, Op op, const Lanes& lanes, const Operand& dst, const Operand& a,
                 const Operand& b = {}, const Operand& c = {});

}  // namespace opcov::aicore

#define OPCOV_UNARY(name, op)                                                                     \
  template <typename T, const auto& = opcov::aicore::kAnyAlgorithm>                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {         \
    using namespace opcov::aicore;                                                                \
    Elementwise(#name, Op::op, Lanes::First(count), dst, src);                                    \
  }                                                                                               \
  template <typename T, bool isSetMask = true, const auto& = opcov::aicore::kAnyAlgorithm>        \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, opcov::aicore::Mask mask,       \
            uint8_t repeats, const UnaryRepeatParams& p) {                                        \
    using namespace opcov::aicore;                                                                \
    Elementwise(#name, Op::op, {mask, repeats, isSetMask}, {dst, p.dstBlkStride, p.dstRepStride}, \
                {src, p.srcBlkStride, p.srcRepStride});                                           \
  }

// The arguments after `op` are its operands, out of the destination `d` and the sources `a` and
// `b`.
#define OPCOV_BINARY_FORMS(name, Source, types, op, ...)                                      \
  template <types, const auto& = opcov::aicore::kAnyAlgorithm>                                \
  void name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,                       \
            const LocalTensor<Source>& src1, const int32_t& count) {                          \
    using namespace opcov::aicore;                                                            \
    const Operand d(dst), a(src0), b(src1);                                                   \
    Elementwise(#name, Op::op, Lanes::First(count), d, __VA_ARGS__);                          \
  }                                                                                           \
  template <types, bool isSetMask = true, const auto& = opcov::aicore::kAnyAlgorithm>         \
  void name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,                       \
            const LocalTensor<Source>& src1, opcov::aicore::Mask mask, uint8_t repeats,       \
            const BinaryRepeatParams& p) {                                                    \
    using namespace opcov::aicore;                                                            \
    const Operand d(dst, p.dstBlkStride, p.dstRepStride),                                     \
        a(src0, p.src0BlkStride, p.src0RepStride), b(src1, p.src1BlkStride, p.src1RepStride); \
    Elementwise(#name, Op::op, {mask, repeats, isSetMask}, d, __VA_ARGS__);                   \
  }
#define OPCOV_TWO_TYPES typename T, typename U
#define OPCOV_BINARY(name, ...) OPCOV_BINARY_FORMS(name, T, typename T, __VA_ARGS__)
#define OPCOV_MIXED_BINARY(name, ...) OPCOV_BINARY_FORMS(name, U, OPCOV_TWO_TYPES, __VA_ARGS__)

#define OPCOV_WITH_SCALAR(name, op)                                                               \
  template <typename = BinaryDefaultType, bool isSetMask = true,                                  \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename A,           \
            typename B>                                                                           \
  void name(const LocalTensor<T>& dst, const A& src0, const B& src1, const int32_t& count) {      \
    using namespace opcov::aicore;                                                                \
    const ScalarPair sources = PairOf(src0, src1, config);                                        \
    Elementwise(#name, Op::op, Lanes::First(count, isSetMask), dst, sources.a, sources.b);        \
  }                                                                                               \
  template <typename = BinaryDefaultType, bool isSetMask = true,                                  \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename A,           \
            typename B>                                                                           \
  void name(const LocalTensor<T>& dst, const A& src0, const B& src1, opcov::aicore::Mask mask,    \
            uint8_t repeats, const UnaryRepeatParams& p) {                                        \
    using namespace opcov::aicore;                                                                \
    const ScalarPair sources = PairOf(src0, src1, config, p.srcBlkStride, p.srcRepStride);        \
    Elementwise(#name, Op::op, {mask, repeats, isSetMask}, {dst, p.dstBlkStride, p.dstRepStride}, \
                sources.a, sources.b);                                                            \
  }

#define OPCOV_ALGORITHMS(Algo, Config, standard, ...) \
  enum class Algo { __VA_ARGS__ };                    \
  struct Config {                                     \
    Algo algo{};                                      \
  };                                                  \
  inline constexpr Config standard;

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
OPCOV_BINARY(FusedMulAddRelu, kMulAddRelu, a, d, b)
OPCOV_MIXED_BINARY(MulAddDst, kMulAdd, a, b, d)
OPCOV_MIXED_BINARY(MulCast, kMul, a, b)
OPCOV_MIXED_BINARY(AddReluCast, kAddRelu, a, b)
OPCOV_MIXED_BINARY(SubReluCast, kSubRelu, a, b)

OPCOV_WITH_SCALAR(Adds, kAdd)
OPCOV_WITH_SCALAR(Muls, kMul)
OPCOV_WITH_SCALAR(Maxs, kMax)
OPCOV_WITH_SCALAR(Mins, kMin)
OPCOV_WITH_SCALAR(LeakyRelu, kLeakyRelu)
OPCOV_WITH_SCALAR(ShiftLeft, kShiftLeft)
OPCOV_WITH_SCALAR(ShiftRight, kShiftRight)

template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& bits,
                opcov::aicore::Mask mask, uint8_t repeats, const UnaryRepeatParams& p,
                bool rounds) {
  using namespace opcov::aicore;
  Elementwise(__func__, rounds && std::is_signed_v<T> ? Op::kShiftRightRounded : Op::kShiftRight,
              {mask, repeats, isSetMask}, {dst, p.dstBlkStride, p.dstRepStride},
              {src, p.srcBlkStride, p.srcRepStride}, Operand::Scalar(bits));
}

template <typename T, typename U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const std::common_type_t<U>& scalar,
          const int32_t& count) {
  using namespace opcov::aicore;
  Elementwise(__func__, Op::kMulAdd, Lanes::First(count), dst, src, Operand::Scalar(scalar), dst);
}

template <typename T, typename U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const std::common_type_t<U>& scalar,
          opcov::aicore::Mask mask, uint8_t repeats, const UnaryRepeatParams& p) {
  using namespace opcov::aicore;
  const Operand d(dst, p.dstBlkStride, p.dstRepStride);
  Elementwise(__func__, Op::kMulAdd, {mask, repeats, isSetMask}, d,
              {src, p.srcBlkStride, p.srcRepStride}, Operand::Scalar(scalar), d);
}

// The source is a scalar, or on the 950 a tensor's first element.
template <typename T, typename S = T>
void Duplicate(const LocalTensor<T>& dst, const S& source, const int32_t& count) {
  using namespace opcov::aicore;
  Elementwise(__func__, Op::kCopy, Lanes::First(count), dst, Operand::Source<T>(source, true));
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const std::common_type_t<T>& scalar,
               opcov::aicore::Mask mask, uint8_t repeats, uint16_t blockStride,
               uint8_t repeatStride) {
  using namespace opcov::aicore;
  Elementwise(__func__, Op::kCopy, {mask, repeats, isSetMask}, {dst, blockStride, repeatStride},
              Operand::Scalar(scalar));
}

// Every chip declares these, and only the 950 runs them.
OPCOV_UNARY(Neg, kNeg)
OPCOV_BINARY(Prelu, kLeakyRelu, a, b)
OPCOV_WITH_SCALAR(Subs, kSub)
OPCOV_WITH_SCALAR(Divs, kDiv)
OPCOV_WITH_SCALAR(Ands, kAnd)
OPCOV_WITH_SCALAR(Ors, kOr)

#define OPCOV_SHIFT_BY_TENSOR(name)                                                           \
  template <typename T, typename U>                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits, \
            const int32_t& count) {                                                           \
    using namespace opcov::aicore;                                                            \
    static_assert(sizeof(T) == sizeof(U));                                                    \
    Elementwise(#name, Op::k##name, Lanes::First(count), dst, src,                            \
                bits.template ReinterpretCast<T>());                                          \
  }
OPCOV_SHIFT_BY_TENSOR(ShiftLeft)
OPCOV_SHIFT_BY_TENSOR(ShiftRight)

#if __NPU_ARCH__ == 3510
#define OPCOV_ONE_ULP PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE
OPCOV_ALGORITHMS(ExpAlgo, ExpConfig, DEFAULT_EXP_CONFIG, INTRINSIC, OPCOV_ONE_ULP)
OPCOV_ALGORITHMS(LnAlgo, LnConfig, DEFAULT_LN_CONFIG, INTRINSIC, OPCOV_ONE_ULP)
OPCOV_ALGORITHMS(ReciprocalAlgo, ReciprocalConfig, DEFAULT_RECIPROCAL_CONFIG, INTRINSIC,
                 OPCOV_ONE_ULP)
OPCOV_ALGORITHMS(SqrtAlgo, SqrtConfig, DEFAULT_SQRT_CONFIG, INTRINSIC, FAST_INVERSE,
                 PRECISION_0ULP_FTZ_FALSE, OPCOV_ONE_ULP)
OPCOV_ALGORITHMS(RsqrtAlgo, RsqrtConfig, DEFAULT_RSQRT_CONFIG, INTRINSIC, FAST_INVERSE,
                 PRECISION_0ULP_FTZ_FALSE, OPCOV_ONE_ULP)
OPCOV_ALGORITHMS(DivAlgo, DivConfig, DEFAULT_DIV_CONFIG, INTRINSIC, DIFF_COMPENSATION,
                 PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, OPCOV_ONE_ULP)
#endif

}  // namespace AscendC
