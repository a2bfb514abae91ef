// The compiler's own functions and variables, as far as kernels use them directly.
#pragma once

#include "opcov/ascendc/casts.h"
#include "opcov/ascendc/copies.h"
#include "opcov/ascendc/rearranging.h"
#include "opcov/ascendc/reductions.h"
#include "opcov/ascendc/selection.h"
#include "opcov/ascendc/synchronisation.h"
#include "opcov/ascendc/system.h"
#include "opcov/ascendc/utilities.h"

inline void pipe_barrier(pipe_t pipe) { opcov::aicore::Barrier(pipe); }
inline void set_flag(pipe_t from, pipe_t to, int id) {
  opcov::aicore::SetEvent(opcov::aicore::EventBetween(from, to), id);
}
inline void wait_flag(pipe_t from, pipe_t to, int id) {
  opcov::aicore::WaitEvent(opcov::aicore::EventBetween(from, to), id);
}
inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_vector_mask(uint64_t high, uint64_t low) {
  AscendC::SetVectorMask<half>(high, low);
}
inline void set_atomic_none() { AscendC::SetAtomicNone(); }
inline int64_t get_block_idx() { return AscendC::GetBlockIdx(); }
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }
inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
inline uint64_t get_para_base() { return opcov::aicore::Parameters(); }
inline int64_t get_rsvd_cnt() { return opcov::aicore::LanesKept(); }
inline int64_t get_acc_val() { return opcov::aicore::LastSum(); }
inline uint64_t sbitset0(uint64_t bits, int bit) { return bits & ~(uint64_t{1} << bit); }
inline uint64_t sbitset1(uint64_t bits, int bit) { return bits | uint64_t{1} << bit; }
inline int64_t clz(uint64_t bits) { return AscendC::CountLeadingZero(bits); }
inline int64_t bcnt0(uint64_t bits) { return AscendC::GetBitCount<0>(bits); }
inline int64_t bcnt1(uint64_t bits) { return AscendC::GetBitCount<1>(bits); }

// They take a pack, so that a kernel's own functions of these names are the better match.
template <typename... Pair>
constexpr auto min(Pair... pair) -> decltype(AscendC::Std::min(pair...)) {
  return AscendC::Std::min(pair...);
}
template <typename... Pair>
constexpr auto max(Pair... pair) -> decltype(AscendC::Std::max(pair...)) {
  return AscendC::Std::max(pair...);
}
template <typename... One>
auto abs(One... one) -> decltype(AscendC::Std::abs(one...)) {
  return AscendC::Std::abs(one...);
}
template <typename... One>
auto sqrt(One... one) -> decltype(AscendC::Std::sqrt(one...)) {
  return AscendC::Std::sqrt(one...);
}

namespace opcov::aicore {

template <int64_t (*read)()>
struct BuiltInVariable {
  operator int64_t() const { return read(); }
};

template <typename T>
Operand RawOperand(const T* at, uint16_t block = 1, uint16_t repeat = 8) {
  return {AscendC::LocalTensor<T>({LocalAddress(reinterpret_cast<uint64_t>(at))}), block, repeat};
}

// An instruction takes its lanes from the mask register.
inline Lanes RawLanes(uint8_t repeats) { return {0, repeats, false}; }

}  // namespace opcov::aicore

inline constexpr opcov::aicore::BuiltInVariable<get_block_idx> block_idx;
inline constexpr opcov::aicore::BuiltInVariable<get_block_num> block_num;

// The 950's instructions of these names work on registers.
#if __NPU_ARCH__ != 3510
#define OPCOV_INSTRUCTION(name, parameters, ...) \
  template <typename T, typename U>              \
  void name parameters {                         \
    using namespace opcov::aicore;               \
    __VA_ARGS__;                                 \
  }
// In a stride's name, `b` is for blocks and `r` for repeats.
#define OPCOV_ONE_STRIDED uint8_t repeats, uint16_t bd, uint16_t ba, uint16_t rd, uint16_t ra
#define OPCOV_TWO_STRIDED \
  uint8_t repeats, uint8_t bd, uint8_t ba, uint8_t bb, uint8_t rd, uint8_t ra, uint8_t rb
#define OPCOV_DST_AND_SOURCE RawLanes(repeats), RawOperand(d, bd, rd), RawOperand(a, ba, ra)

#define OPCOV_RAW_UNARY(name, call, op)                      \
  OPCOV_INSTRUCTION(name, (T * d, U * a, OPCOV_ONE_STRIDED), \
                    Elementwise(#call, Op::op, OPCOV_DST_AND_SOURCE))
#define OPCOV_RAW_BINARY(name, call, op)                            \
  OPCOV_INSTRUCTION(name, (T * d, U * a, U * b, OPCOV_TWO_STRIDED), \
                    Elementwise(#call, Op::op, OPCOV_DST_AND_SOURCE, RawOperand(b, bb, rb)))
#define OPCOV_RAW_SCALAR(name, call, op)                          \
  OPCOV_INSTRUCTION(name, (T * d, T * a, U b, OPCOV_ONE_STRIDED), \
                    Elementwise(#call, Op::op, OPCOV_DST_AND_SOURCE, Operand::Scalar(T(b))))
#define OPCOV_RAW_CAST(name, mode)                           \
  OPCOV_INSTRUCTION(name, (T * d, U * a, OPCOV_ONE_STRIDED), \
                    CastLanes(AscendC::RoundMode::CAST_##mode, OPCOV_DST_AND_SOURCE))
#define OPCOV_RAW_ROUNDINGS(name) \
  OPCOV_RAW_CAST(name##r, RINT)   \
  OPCOV_RAW_CAST(name##f, FLOOR)  \
  OPCOV_RAW_CAST(name##c, CEIL) OPCOV_RAW_CAST(name##a, ROUND) OPCOV_RAW_CAST(name##z, TRUNC)
// A comparison's result has no strides.
#define OPCOV_RAW_COMPARE(suffix, mode)                                                    \
  OPCOV_INSTRUCTION(vcmp_##suffix, (T * a, U * b, OPCOV_TWO_STRIDED),                      \
                    CompareLanes("Compare", AscendC::CMPMODE::mode, RawLanes(repeats), {}, \
                                 RawOperand(a, ba, ra), RawOperand(b, bb, rb)))            \
  OPCOV_INSTRUCTION(vcmpv_##suffix, (T * d, U * a, U * b, OPCOV_TWO_STRIDED),              \
                    CompareLanes("Compare", AscendC::CMPMODE::mode, OPCOV_DST_AND_SOURCE,  \
                                 RawOperand(b, bb, rb)))                                   \
  OPCOV_INSTRUCTION(                                                                       \
      vcmpvs_##suffix, (T * d, U * a, std::common_type_t<U> b, OPCOV_ONE_STRIDED),         \
      CompareLanes("Compares", AscendC::CMPMODE::mode, OPCOV_DST_AND_SOURCE, Operand::Scalar(b)))
#define OPCOV_RAW_EXTREME(name, call, op)                                                          \
  OPCOV_INSTRUCTION(                                                                               \
      name, (T * d, U * a, uint8_t repeats, uint16_t rd, uint16_t ba, uint16_t ra, Order_t order), \
      ReduceGroups(#call, Op::op, Group::kRepeat, RawLanes(repeats), RawOperand(d, 1, rd),         \
                   RawOperand(a, ba, ra), AscendC::ReduceOrder(order)))
// The stream's ID is reserved.
#define OPCOV_RAW_PADDED(in, out, Element)                                                         \
  OPCOV_INSTRUCTION(                                                                               \
      in,                                                                                          \
      (T * d, U * a, uint8_t, uint16_t rows, uint32_t bytes, uint8_t left, uint8_t right,          \
       uint32_t fromGap, uint32_t toGap),                                                          \
      CopyInPadded({RawOperand(d).at, a, nullptr, kTypeOf<Element>, rows, bytes, fromGap, toGap},  \
                   {false, left, right}, false))                                                   \
  OPCOV_INSTRUCTION(                                                                               \
      out,                                                                                         \
      (T * d, U * a, uint8_t, uint16_t rows, uint32_t bytes, uint8_t, uint8_t, uint32_t fromGap,   \
       uint32_t toGap),                                                                            \
      CopyOutPadded({d, RawOperand(a).at, nullptr, kTypeOf<Element>, rows, bytes, fromGap, toGap}, \
                    false))
#define OPCOV_RAW_COPY(name, to, from)                                                           \
  OPCOV_INSTRUCTION(                                                                             \
      name,                                                                                      \
      (T * d, U * a, uint8_t, uint16_t rows, uint16_t blocks, uint16_t fromGap, uint16_t toGap), \
      CopyBlocks({to, from, nullptr, Type::kB8, rows, blocks, fromGap, toGap}))

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

OPCOV_RAW_UNARY(vabs, Abs, kAbs)
OPCOV_RAW_UNARY(vexp, Exp, kExp)
OPCOV_RAW_UNARY(vln, Ln, kLn)
OPCOV_RAW_UNARY(vrelu, Relu, kRelu)
OPCOV_RAW_UNARY(vsqrt, Sqrt, kSqrt)
OPCOV_RAW_BINARY(vadd, Add, kAdd)
OPCOV_RAW_BINARY(vsub, Sub, kSub)
OPCOV_RAW_BINARY(vmul, Mul, kMul)
OPCOV_RAW_BINARY(vdiv, Div, kDiv)
OPCOV_RAW_BINARY(vmax, Max, kMax)
OPCOV_RAW_BINARY(vmin, Min, kMin)
OPCOV_RAW_SCALAR(vadds, Adds, kAdd)
OPCOV_RAW_SCALAR(vmuls, Muls, kMul)
OPCOV_RAW_SCALAR(vmaxs, Maxs, kMax)
OPCOV_RAW_SCALAR(vmins, Mins, kMin)
OPCOV_RAW_CAST(vconv_f162f32, NONE)
OPCOV_RAW_CAST(vconv_bf162f32, NONE)
OPCOV_RAW_CAST(vconv_f322f16, NONE)
OPCOV_RAW_CAST(vconv_s82f16, NONE)
OPCOV_RAW_CAST(vconv_u82f16, NONE)
OPCOV_RAW_CAST(vconv_s162f16, NONE)
OPCOV_RAW_CAST(vconv_s162f32, NONE)
OPCOV_RAW_CAST(vconv_s322f32, NONE)
OPCOV_RAW_ROUNDINGS(vconv_f322f16)
OPCOV_RAW_ROUNDINGS(vconv_f322bf16)
OPCOV_RAW_ROUNDINGS(vconv_f322s16)
OPCOV_RAW_ROUNDINGS(vconv_f322s32)
OPCOV_RAW_ROUNDINGS(vconv_f162s16)
OPCOV_RAW_ROUNDINGS(vconv_f162s32)
OPCOV_RAW_COMPARE(lt, LT)
OPCOV_RAW_COMPARE(gt, GT)
OPCOV_RAW_COMPARE(eq, EQ)
OPCOV_RAW_COMPARE(le, LE)
OPCOV_RAW_COMPARE(ge, GE)
OPCOV_RAW_COMPARE(ne, NE)
OPCOV_RAW_EXTREME(vcmax, WholeReduceMax, kMax)
OPCOV_RAW_EXTREME(vcmin, WholeReduceMin, kMin)
OPCOV_RAW_PADDED(copy_gm_to_ubuf_align_b8, copy_ubuf_to_gm_align_b8, uint8_t)
OPCOV_RAW_PADDED(copy_gm_to_ubuf_align_b16, copy_ubuf_to_gm_align_b16, uint16_t)
OPCOV_RAW_PADDED(copy_gm_to_ubuf_align_b32, copy_ubuf_to_gm_align_b32, uint32_t)
OPCOV_RAW_COPY(copy_gm_to_ubuf, LocalAddress(uint64_t(d)), a)
OPCOV_RAW_COPY(copy_ubuf_to_gm, d, LocalAddress(uint64_t(a)))
OPCOV_RAW_COPY(copy_ubuf_to_ubuf, LocalAddress(uint64_t(d)), LocalAddress(uint64_t(a)))

template <typename T, typename U>
void vector_dup(T* d, U value, uint8_t repeats, uint16_t bd, uint16_t, uint16_t rd, uint16_t) {
  using namespace opcov::aicore;
  Elementwise("Duplicate", Op::kCopy, RawLanes(repeats), RawOperand(d, bd, rd),
              Operand::Scalar(T(value)));
}

template <typename T>
void vgather(T* d, uint32_t* offsets, uint32_t base, uint16_t rd, uint8_t repeats) {
  using namespace opcov::aicore;
  GatherLanes(RawLanes(repeats), RawOperand(d, 1, rd), RawOperand<T>(nullptr), RawOperand(offsets),
              base);
}

// With a scalar, which is in the compare register, `b` holds the bits.
template <typename T, typename U>
void vsel(T* d, T* a, U* b, OPCOV_TWO_STRIDED, uint8_t mode = 0) {
  using namespace opcov::aicore;
  const bool scalar = AscendC::SELMODE(mode) == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  SelectLanes(AscendC::SELMODE(mode), RawLanes(repeats), RawOperand(d, bd, rd),
              scalar ? RawOperand(b) : Operand(), RawOperand(a, ba, ra),
              scalar ? Operand() : RawOperand(b, bb, rb));
}

template <typename T>
void vreducev2(T* d, T* a, T* bits, uint16_t repeats, uint8_t ba, uint8_t pattern, uint16_t ra,
               uint8_t rb) {
  using namespace opcov::aicore;
  const int64_t count = CountInMask();
  KeepLanes(RawOperand(d), RawOperand(a), pattern ? Operand::Scalar(pattern) : RawOperand(bits),
            count >= 0, count, {ba, repeats, ra, rb});
  if (count >= 0) set_mask_count();
}

inline void set_cmpmask(void* at) {
  opcov::aicore::LoadCompareRegister(opcov::aicore::LocalAddress(uint64_t(at)));
}
inline void set_mov_pad_val(uint64_t bits) { AscendC::SetPadValue(bits); }
#else
// Its strides are in bytes, from the start of one row to that of the next. The stream's ID is
// reserved, and a cache's mode changes no value.
inline void copy_ubuf_to_gm_align_v2(void* to, const void* from, uint8_t, uint32_t rows,
                                     uint32_t bytes, uint8_t, uint64_t toStride,
                                     uint32_t fromStride) {
  using namespace opcov::aicore;
  const bool compact = rows == 1 || fromStride == bytes;
  const int64_t fromGap = (fromStride - RoundUp(bytes, kBlockBytes)) / int64_t{kBlockBytes};
  if (!compact && fromStride % kBlockBytes)
    Report(Kind::kAlignment, "the source's stride must be the length of a row, or whole blocks");
  CopyOutPadded({to, LocalAddress(uint64_t(from)), nullptr, Type::kB8, rows, bytes, fromGap,
                 int64_t(toStride - bytes)},
                compact);
}
#endif

namespace AscendC {

template <typename T>
uint64_t GetScalarBitcodeValue(T value) {
  return opcov::aicore::Operand::Scalar(value).value;
}

// Internals of Ascend C that kernels call all the same. The first holds back only an optimiser.
inline void Barrier() {}

template <typename T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params) {
  opcov::aicore::CopyBlocks(opcov::aicore::RowsOf<T>(dst, src, nullptr, params));
}

template <typename T>
void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& params) {
  DataCopyUB2GMImpl(dst, src, params);
}

template <typename T>
void TransDataTo5HDImpl(T* const dst[], T* const src[], const TransDataTo5HDParams& params) {
  TransDataTo5HD<T>(reinterpret_cast<const uint64_t*>(dst), reinterpret_cast<const uint64_t*>(src),
                    params);
}

struct AscendCUtils {
  static int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
  static int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static int64_t GetRsvdCnt() { return get_rsvd_cnt(); }
  template <typename T, bool isSetMask = true, typename... Mask>
  static void SetMask(Mask... mask) {
    if (isSetMask) SetVectorMask<T>(mask...);
  }
  static void ResetMask() { AscendC::ResetMask(); }
};

inline void InitSocState() {
  SetAtomicNone();
  SetMaskNorm();
  ResetMask();
}

}  // namespace AscendC
