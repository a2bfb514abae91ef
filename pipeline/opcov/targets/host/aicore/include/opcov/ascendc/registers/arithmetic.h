// Arithmetic, comparisons and reductions on registers.
#pragma once

#include "opcov/ascendc/arithmetic.h"
#include "opcov/ascendc/reductions.h"
#include "opcov/ascendc/registers/types.h"
#include "opcov/ascendc/selection.h"

namespace AscendC {

OPCOV_ALGORITHMS(LogAlgo, LogConfig, DEFAULT_Log_CONFIG, INTRINSIC, OPCOV_ONE_ULP)
OPCOV_ALGORITHMS(Log2Algo, Log2Config, DEFAULT_Log2_CONFIG, INTRINSIC, OPCOV_ONE_ULP)
OPCOV_ALGORITHMS(Log10Algo, Log10Config, DEFAULT_Log10_CONFIG, INTRINSIC, OPCOV_ONE_ULP)

namespace Reg {

#define OPCOV_SPECIFIC_MODE(name, ...)              \
  struct name##SpecificMode {                       \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
    __VA_ARGS__;                                    \
    name##Algo algo = name##Algo::INTRINSIC;        \
  };
OPCOV_SPECIFIC_MODE(Exp)
OPCOV_SPECIFIC_MODE(Ln)
OPCOV_SPECIFIC_MODE(Log)
OPCOV_SPECIFIC_MODE(Log2)
OPCOV_SPECIFIC_MODE(Log10)
OPCOV_SPECIFIC_MODE(Div, bool precisionMode = false)
OPCOV_SPECIFIC_MODE(Sqrt, bool precisionMode = false)

using ReduceType = AscendC::ReduceType;
enum class PairReduce { SUM };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };

}  // namespace Reg
}  // namespace AscendC

namespace opcov::aicore::reg {

// For the calls whose mode is a MaskMergeMode, or points to one with an algorithm.
constexpr auto MergeModeOf(AscendC::Reg::MaskMergeMode mode) { return mode; }
template <typename Mode>
constexpr auto MergeModeOf(const Mode* mode) {
  return mode->mrgMode;
}

constexpr bool KeepsSubnormals(AscendC::Reg::MaskMergeMode) { return false; }
template <typename Mode>
constexpr bool KeepsSubnormals(const Mode* mode) {
  return mode->algo == decltype(mode->algo)::PRECISION_1ULP_FTZ_FALSE;
}
constexpr bool KeepsSubnormals(const AscendC::Reg::DivSpecificMode* mode) {
  return KeepsSubnormals<>(mode) || mode->algo == AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE;
}
constexpr bool KeepsSubnormals(const AscendC::Reg::SqrtSpecificMode* mode) {
  return mode->precisionMode || (mode->algo != AscendC::SqrtAlgo::INTRINSIC &&
                                 mode->algo != AscendC::SqrtAlgo::PRECISION_1ULP_FTZ_TRUE);
}

template <auto mode>
void Approximate(const char* name, Form form, const Predicate& mask, Op op, Register* out,
                 const Register* a, const Register* b = nullptr) {
  const Instruction in{name, form, &mask, kMerges<MergeModeOf(mode)>};
  if constexpr (KeepsSubnormals(mode)) {
    MapLanes(in, op, out, {a}, {b});
  } else {
    MapNormalLanes(in, op, out, {a}, {b});
  }
}

}  // namespace opcov::aicore::reg

#define OPCOV_REG_UNARY(name, op, types)                                                       \
  template <OPCOV_TYPE, OPCOV_MODE, typename R>                                                \
  void name(R& dst, R& src, MaskReg& mask) {                                                   \
    OPCOV_IN_REG;                                                                              \
    MapLanes({#name, kFormOf<T, R, types>, &mask, kMerges<mode>}, Op::op, dst.reg, {src.reg}); \
  }
#define OPCOV_REG_APPROXIMATED(name, op)                                              \
  template <OPCOV_TYPE, auto mode = MaskMergeMode::ZEROING, typename R>               \
  void name(R& dst, R& src, MaskReg& mask) {                                          \
    OPCOV_IN_REG;                                                                     \
    Approximate<mode>(#name, kFormOf<T, R, kFloats>, mask, Op::op, dst.reg, src.reg); \
  }
// The last arguments are the operands of `op`, out of `dst`, `a` and `b`.
#define OPCOV_REG_OPERATION(name, op, types, mayMerge, ...)                                  \
  template <OPCOV_TYPE, OPCOV_MODE, typename R>                                              \
  void name(R& dst, R& a, R& b, MaskReg& mask) {                                             \
    OPCOV_IN_REG;                                                                            \
    MapLanes({#name, kFormOf<T, R, types>, &mask, kMerges<mode, mayMerge>}, Op::op, dst.reg, \
             __VA_ARGS__);                                                                   \
  }
#define OPCOV_REG_BINARY(name, op, types, mayMerge) \
  OPCOV_REG_OPERATION(name, op, types, mayMerge, {a.reg}, {b.reg})
#define OPCOV_REG_WITH_SCALAR(name, op, types, ...)                                           \
  template <OPCOV_TYPE, typename S, OPCOV_MODE, typename R>                                   \
  void name(R& dst, R& src, S scalar, MaskReg& mask) {                                        \
    OPCOV_IN_REG;                                                                             \
    const auto value = static_cast<typename R::ActualT>(scalar);                              \
    MapLanes({#name, kFormOf<T, R, types>, &mask, kMerges<mode>}, Op::op, dst.reg, {src.reg}, \
             {nullptr, &value}, ##__VA_ARGS__);                                               \
  }
#define OPCOV_REG_SHIFT(name)                                                                   \
  OPCOV_REG_WITH_SCALAR(name##s, k##name, kIntegers)                                            \
  template <OPCOV_TYPES, OPCOV_MODE, typename R, typename S>                                    \
  void name(R& dst, R& src, S& bits, MaskReg& mask) {                                           \
    OPCOV_IN_REG;                                                                               \
    static_assert(sizeof(typename R::ActualT) == sizeof(typename Checked<U, S, kIntegers>::T)); \
    MapLanes({#name, kFormOf<T, R, kIntegers>, &mask, kMerges<mode>}, Op::k##name, dst.reg,     \
             {src.reg}, {bits.reg});                                                            \
  }
#define OPCOV_REG_CARRY(name, withCarryIn, subtracts)                                            \
  template <OPCOV_TYPE, typename R>                                                              \
  void name(MaskReg& carry, R& dst, R& a, R& b, MaskReg& mask) {                                 \
    OPCOV_IN_REG;                                                                                \
    AddWithCarry({#name, kFormOf<T, R, kWords>, &mask}, subtracts, carry, dst.reg, a.reg, b.reg, \
                 nullptr);                                                                       \
  }                                                                                              \
  template <OPCOV_TYPE, typename R>                                                              \
  void withCarryIn(MaskReg& carry, R& dst, R& a, R& b, MaskReg& carryIn, MaskReg& mask) {        \
    OPCOV_IN_REG;                                                                                \
    AddWithCarry({#withCarryIn, kFormOf<T, R, kWords>, &mask}, subtracts, carry, dst.reg, a.reg, \
                 b.reg, &carryIn);                                                               \
  }
#define OPCOV_REG_ABS_SUB(name)                                                         \
  template <OPCOV_TYPE, OPCOV_MODE, typename R>                                         \
  void name(R& dst, R& a, R& b, MaskReg& mask) {                                        \
    OPCOV_IN_REG;                                                                       \
    const Instruction in{#name, kFormOf<T, R, kFloats | kInt64>, &mask, kMerges<mode>}; \
    MapLanes(in, Op::kSub, dst.reg, {a.reg}, {b.reg});                                  \
    MapLanes(in, Op::kAbs, dst.reg, {dst.reg});                                         \
  }
#define OPCOV_REG_COMPARE_SCALAR(name)                                                \
  template <OPCOV_TYPE, CMPMODE mode = CMPMODE::EQ, typename R, typename S>           \
  void name(MaskReg& dst, R& src, S scalar, MaskReg& mask) {                          \
    OPCOV_IN_REG;                                                                     \
    const auto value = static_cast<typename R::ActualT>(scalar);                      \
    RelateLanes({#name, kFormOf<T, R, kReal>, &mask}, Relation(mode), dst, {src.reg}, \
                {nullptr, &value});                                                   \
  }
// The last arguments are its first template parameters.
#define OPCOV_REG_REDUCE(name, op, bytes, ...)                                          \
  template <__VA_ARGS__, OPCOV_MODE, typename R, typename S>                            \
  void name(R& dst, S src, MaskReg mask) {                                              \
    OPCOV_IN_REG;                                                                       \
    FoldLanes({#name, kFormOf<DefaultType, S, kWide>, &mask, kMerges<mode>}, op, bytes, \
              kFormOf<T, R, kWide>, dst.reg, src.reg);                                  \
  }

namespace AscendC::Reg {

OPCOV_REG_UNARY(Abs, kAbs, kSigned)
OPCOV_REG_UNARY(Neg, kNeg, kSigned)
OPCOV_REG_UNARY(Not, kNot, kIntegers | kFloats)
OPCOV_REG_UNARY(Relu, kRelu, kFloats | kInt32 | kInt64)
OPCOV_REG_APPROXIMATED(Exp, kExp)
OPCOV_REG_APPROXIMATED(Sqrt, kSqrt)
OPCOV_REG_APPROXIMATED(Ln, kLn)
OPCOV_REG_APPROXIMATED(Log, kLn)
OPCOV_REG_APPROXIMATED(Log2, kLog2)
OPCOV_REG_APPROXIMATED(Log10, kLog10)

OPCOV_REG_BINARY(Add, kAdd, kReal | kComplex, true)
OPCOV_REG_BINARY(Sub, kSub, kReal | kComplex, false)
OPCOV_REG_BINARY(Mul, kMul, kWide | kBFloat | kComplex, false)
OPCOV_REG_BINARY(Max, kMax, kReal, true)
OPCOV_REG_BINARY(Min, kMin, kReal, true)
OPCOV_REG_BINARY(And, kAnd, kLogical, false)
OPCOV_REG_BINARY(Or, kOr, kLogical, false)
OPCOV_REG_BINARY(Xor, kXor, kLogical, false)
OPCOV_REG_BINARY(Prelu, kLeakyRelu, kFloats, false)
OPCOV_REG_OPERATION(MulAddDst, kFusedMulAdd, kWide | kBFloat, false, {a.reg}, {b.reg}, {dst.reg})
OPCOV_REG_OPERATION(Mula, kFusedMulAdd, kWide | kBFloat, false, {a.reg}, {b.reg}, {dst.reg})
OPCOV_REG_OPERATION(MulDstAdd, kFusedMulAdd, kFloats | kBFloat, false, {dst.reg}, {a.reg}, {b.reg})
OPCOV_REG_OPERATION(FusedMulDstAdd, kFusedMulAdd, kFloats | kBFloat, false, {dst.reg}, {a.reg},
                    {b.reg})
OPCOV_REG_ABS_SUB(AbsSub)
OPCOV_REG_ABS_SUB(FusedAbsSub)
OPCOV_REG_CARRY(Add, AddC, false)
OPCOV_REG_CARRY(Sub, SubC, true)
OPCOV_REG_CARRY(AddCarryOut, AddCarryOuts, false)
OPCOV_REG_CARRY(SubCarryOut, SubCarryOuts, true)

OPCOV_REG_WITH_SCALAR(Adds, kAdd, kReal | kComplex)
OPCOV_REG_WITH_SCALAR(Muls, kMul, kWide | kComplex)
OPCOV_REG_WITH_SCALAR(Maxs, kMax, kReal)
OPCOV_REG_WITH_SCALAR(Mins, kMin, kReal)
OPCOV_REG_WITH_SCALAR(LeakyRelu, kLeakyRelu, kFloats)
OPCOV_REG_WITH_SCALAR(Axpy, kMulAdd, kFloats | kLongs, {dst.reg})
OPCOV_REG_SHIFT(ShiftLeft)
OPCOV_REG_SHIFT(ShiftRight)

template <OPCOV_TYPE, auto mode = MaskMergeMode::ZEROING, typename R>
void Div(R& dst, R& a, R& b, MaskReg& mask) {
  OPCOV_IN_REG;
  Approximate<mode>(__func__, kFormOf<T, R, kWide | kComplex>, mask, Op::kDiv, dst.reg, a.reg,
                    b.reg);
}

template <OPCOV_TYPES, OPCOV_MODE, typename R, typename S>
void Abs(R& dst, S& src, MaskReg& mask) {
  OPCOV_IN_REG;
  static_assert(std::is_same_v<typename Checked<T, R>::T, typename S::ActualT::EleType>);
  TakeModulus({__func__, kFormOf<U, S, kComplex>, &mask, kMerges<mode>}, dst.reg, src.reg);
}

template <OPCOV_TYPE, typename R>
void Mull(R& low, R& high, R& a, R& b, MaskReg& mask) {
  OPCOV_IN_REG;
  MultiplyWide({__func__, kFormOf<T, R, kWords>, &mask}, low.reg, high.reg, a.reg, b.reg);
}

template <OPCOV_TYPE, CMPMODE mode = CMPMODE::EQ, typename R>
void Compare(MaskReg& dst, R& a, R& b, MaskReg& mask) {
  OPCOV_IN_REG;
  RelateLanes({__func__, kFormOf<T, R, kReal>, &mask}, Relation(mode), dst, {a.reg}, {b.reg});
}
OPCOV_REG_COMPARE_SCALAR(Compares)
OPCOV_REG_COMPARE_SCALAR(CompareScalar)

template <OPCOV_TYPE, typename R>
void Select(R& dst, R& a, R& b, MaskReg& mask) {
  OPCOV_IN_REG;
  ChooseLanes({__func__, kFormOf<T, R>, &mask}, dst.reg, a.reg, b.reg);
}

OPCOV_REG_REDUCE(Reduce, OpOf(type), S::REG_NUM* kRegisterBytes, ReduceType type = ReduceType::SUM,
                 OPCOV_TYPES)
OPCOV_REG_REDUCE(ReduceSum, Op::kAdd, S::REG_NUM* kRegisterBytes, OPCOV_TYPES)
OPCOV_REG_REDUCE(ReduceMax, Op::kMax, S::REG_NUM* kRegisterBytes, OPCOV_TYPE)
OPCOV_REG_REDUCE(ReduceMin, Op::kMin, S::REG_NUM* kRegisterBytes, OPCOV_TYPE)
OPCOV_REG_REDUCE(ReduceDataBlock, OpOf(type), kBlockBytes, ReduceType type = ReduceType::SUM,
                 OPCOV_TYPES)
OPCOV_REG_REDUCE(ReduceSumWithDataBlock, Op::kAdd, kBlockBytes, OPCOV_TYPE)
OPCOV_REG_REDUCE(ReduceMaxWithDataBlock, Op::kMax, kBlockBytes, OPCOV_TYPE)
OPCOV_REG_REDUCE(ReduceMinWithDataBlock, Op::kMin, kBlockBytes, OPCOV_TYPE)
OPCOV_REG_REDUCE(PairReduceElem, Op::kAdd, 2 * sizeof(typename S::ActualT),
                 PairReduce = PairReduce::SUM, OPCOV_TYPE)
OPCOV_REG_REDUCE(PairReduceSum, Op::kAdd, 2 * sizeof(typename S::ActualT), OPCOV_TYPE)

template <ReduceType type, typename T, MaskMergeMode mode, typename R>
void ReduceDataBlock(R& dst, R src, MaskReg mask) {
  ReduceDataBlock<type, T, T, mode>(dst, src, mask);
}

template <OPCOV_TYPES, HistogramsBinType bin, HistogramsType type, typename S, typename R>
void Histograms(R& dst, S& src, MaskReg& mask) {
  OPCOV_IN_REG;
  static_assert(std::is_same_v<typename Checked<U, R>::T, uint16_t>, "it counts in uint16_t");
  CountValues({__func__, kFormOf<T, S, SetOf(Type::kUint8)>, &mask}, 128 * int(bin),
              type == HistogramsType::ACCUMULATE, dst.reg, src.reg);
}

}  // namespace AscendC::Reg
