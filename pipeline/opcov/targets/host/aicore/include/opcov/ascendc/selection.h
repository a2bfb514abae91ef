// Comparisons, which give a bit for each lane, and the calls that choose lanes by such bits.
#pragma once

#include "opcov/ascendc/arithmetic.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

struct GatherMaskParams {
  GatherMaskParams() {}
  GatherMaskParams(uint8_t srcBlock, uint16_t repeats, uint16_t srcRepeat, uint8_t patternRepeat)
      : src0BlockStride(srcBlock),
        repeatTimes(repeats),
        src0RepeatStride(srcRepeat),
        src1RepeatStride(patternRepeat) {}
  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0, src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

}  // namespace AscendC

namespace opcov::aicore {

// As Relate, for elements that come from the kernel's memory and so may be garbage.
void CompareElements(Relation relation, Type type, size_t count, bool* out, const void* a,
                     const void* b);
// With no `bits`, the result goes to the compare register.
void CompareLanes(const char* call, AscendC::CMPMODE mode, const Lanes& lanes, const Operand& bits,
                  const Operand& a, const Operand& b);
// What is absent of `bits` and `b` comes from the compare register.
void SelectLanes(AscendC::SELMODE mode, const Lanes& lanes, const Operand& dst, const Operand& bits,
                 const Operand& a, const Operand& b);
void LoadCompareRegister(const char* from);
void StoreCompareRegister(char* to);
// `pattern` is a tensor of bits, or the number of a fixed pattern. Returns how many it kept.
uint64_t KeepLanes(const Operand& dst, const Operand& src, const Operand& pattern, bool counts,
                   uint32_t count, const AscendC::GatherMaskParams& params);
uint64_t LanesKept();

}  // namespace opcov::aicore

namespace AscendC {

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, uint32_t count) {
  opcov::aicore::CompareLanes(__func__, mode, opcov::aicore::Lanes::First(count), dst, src0, src1);
}

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, opcov::aicore::Mask mask, uint8_t repeats, const BinaryRepeatParams& p) {
  opcov::aicore::CompareLanes(__func__, mode, {mask, repeats, isSetMask}, dst,
                              {src0, p.src0BlkStride, p.src0RepStride},
                              {src1, p.src1BlkStride, p.src1RepStride});
}

template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             opcov::aicore::Mask mask, const BinaryRepeatParams& p) {
  opcov::aicore::CompareLanes(__func__, mode, {mask, 1, isSetMask}, {},
                              {src0, p.src0BlkStride, p.src0RepStride},
                              {src1, p.src1BlkStride, p.src1RepStride});
}

#define OPCOV_COMPARE_SCALAR(name)                                                             \
  template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true, \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename A,        \
            typename B>                                                                        \
  void name(const LocalTensor<T>& dst, const A& src0, const B& src1, CMPMODE mode,             \
            uint32_t count) {                                                                  \
    using namespace opcov::aicore;                                                             \
    const ScalarPair sources = PairOf(src0, src1, config);                                     \
    CompareLanes(#name, mode, Lanes::First(count), dst, sources.a, sources.b);                 \
  }                                                                                            \
  template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true, \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename A,        \
            typename B>                                                                        \
  void name(const LocalTensor<T>& dst, const A& src0, const B& src1, CMPMODE mode,             \
            opcov::aicore::Mask mask, uint8_t repeats, const UnaryRepeatParams& p) {           \
    using namespace opcov::aicore;                                                             \
    const ScalarPair sources = PairOf(src0, src1, config, p.srcBlkStride, p.srcRepStride);     \
    CompareLanes(#name, mode, {mask, repeats, isSetMask}, dst, sources.a, sources.b);          \
  }
OPCOV_COMPARE_SCALAR(Compares)
OPCOV_COMPARE_SCALAR(CompareScalar)

template <typename T>
void SetCmpMask(const LocalTensor<T>& src) {
  opcov::aicore::LoadCompareRegister(src.view_.at);
}

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst) {
  opcov::aicore::StoreCompareRegister(dst.view_.at);
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U, typename A,
          typename B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& src0, const B& src1,
            SELMODE mode, uint32_t count) {
  using namespace opcov::aicore;
  const bool element = kIsTensor<A> && kIsTensor<B> && mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
  SelectLanes(mode, Lanes::First(count), dst, bits,
              Operand::Source<T>(src0, element && config.scalarTensorIndex == 0),
              Operand::Source<T>(src1, element && config.scalarTensorIndex != 0));
}

// Its `isSetMask` is reserved: it always sets the mask.
template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U, typename A,
          typename B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& src0, const B& src1,
            SELMODE mode, opcov::aicore::Mask mask, uint8_t repeats, const BinaryRepeatParams& p) {
  using namespace opcov::aicore;
  const bool element = kIsTensor<A> && kIsTensor<B> && mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
  SelectLanes(mode, {mask, repeats}, {dst, p.dstBlkStride, p.dstRepStride}, bits,
              Operand::Source<T>(src0, element && config.scalarTensorIndex == 0, p.src0BlkStride,
                                 p.src0RepStride),
              Operand::Source<T>(src1, element && config.scalarTensorIndex != 0, p.src1BlkStride,
                                 p.src1RepStride));
}

template <typename T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            uint8_t repeats, const BinaryRepeatParams& p) {
  opcov::aicore::SelectLanes(
      mode, {MASK_PLACEHOLDER, repeats, false}, {dst, p.dstBlkStride, p.dstRepStride}, {},
      {src0, p.src0BlkStride, p.src0RepStride}, {src1, p.src1BlkStride, p.src1RepStride});
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            uint8_t repeats, const BinaryRepeatParams& p) {
  opcov::aicore::SelectLanes(SELMODE::VSEL_TENSOR_SCALAR_MODE, {MASK_PLACEHOLDER, repeats, false},
                             {dst, p.dstBlkStride, p.dstRepStride}, bits,
                             {src0, p.src0BlkStride, p.src0RepStride}, {});
}

template <typename T, typename U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern,
                bool counts, uint32_t count, const GatherMaskParams& params, uint64_t& kept) {
  kept = opcov::aicore::KeepLanes(dst, src, pattern, counts, count, params);
}

template <typename T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counts,
                uint32_t count, const GatherMaskParams& params, uint64_t& kept) {
  kept = opcov::aicore::KeepLanes(dst, src, opcov::aicore::Operand::Scalar(pattern), counts, count,
                                  params);
}

#define OPCOV_OPERATOR(sign, call, ...)                                                        \
  template <typename T>                                                                        \
  auto operator sign(const LocalTensor<T>& a, const LocalTensor<T>& b) {                       \
    return opcov::aicore::Deferred{[a, b](const auto& dst) { call(dst, a, b, __VA_ARGS__); }}; \
  }
#if __NPU_ARCH__ == 2201
#define OPCOV_BIT_LANES dst.GetLength() / 2
#else
#define OPCOV_BIT_LANES dst.GetSize()
#endif
OPCOV_OPERATOR(+, Add, dst.GetSize())
OPCOV_OPERATOR(-, Sub, dst.GetSize())
OPCOV_OPERATOR(*, Mul, dst.GetSize())
OPCOV_OPERATOR(/, Div, dst.GetSize())
OPCOV_OPERATOR(&, And, OPCOV_BIT_LANES)
OPCOV_OPERATOR(|, Or, OPCOV_BIT_LANES)
OPCOV_OPERATOR(<, Compare, CMPMODE::LT, a.GetSize())
OPCOV_OPERATOR(>, Compare, CMPMODE::GT, a.GetSize())
OPCOV_OPERATOR(==, Compare, CMPMODE::EQ, a.GetSize())
OPCOV_OPERATOR(<=, Compare, CMPMODE::LE, a.GetSize())
OPCOV_OPERATOR(>=, Compare, CMPMODE::GE, a.GetSize())
OPCOV_OPERATOR(!=, Compare, CMPMODE::NE, a.GetSize())

inline int64_t GetGatherMaskRemainCount() { return opcov::aicore::LanesKept(); }

}  // namespace AscendC
