// Vector calls that move elements between lanes, or number them.
#pragma once

#include "opcov/ascendc/arithmetic.h"

namespace AscendC {

struct CopyRepeatParams {
  CopyRepeatParams() {}
  CopyRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep)
      : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep) {}
  uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
};

struct BrcbRepeatParams {
  BrcbRepeatParams() {}
  BrcbRepeatParams(uint16_t dstBlk, uint16_t dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep) {}
  uint16_t dstBlkStride = 1, dstRepStride = 8;
};

struct GatherRepeatParams : BrcbRepeatParams {
  using BrcbRepeatParams::BrcbRepeatParams;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() {}
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRep,
                                 uint16_t srcRep)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRep),
        srcRepStride(srcRep) {}
  bool dstHighHalf = false, srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0, srcRepStride = 0;
};

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_ND2ND_B16 = 10,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() {}
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
  uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

}  // namespace AscendC

namespace opcov::aicore {

// Offsets are in bytes, from `base` bytes into the tensor that they index.
void GatherLanes(const Lanes& lanes, const Operand& dst, const Operand& src, const Operand& offsets,
                 uint32_t base);
void ScatterLanes(const Lanes& lanes, const Operand& dst, const Operand& src,
                  const Operand& offsets, uint32_t base);
void GatherBlocks(const Operand& dst, const Operand& src, const Operand& offsets, int repeats);
void FillBlocks(const Operand& dst, const Operand& src, int repeats);
void NumberLanes(const char* call, const Lanes& lanes, const Operand& dst, const Operand& first,
                 const Operand& step);
void TransposeBlocks(Type type, const uint64_t* dst, const uint64_t* src,
                     const AscendC::TransDataTo5HDParams& params);
void TransposeTensor(const Operand& dst, const Operand& src, char* temporary,
                     const AscendC::TransposeParamsExt& params);
// The 950 goes by the shapes alone.
void BroadcastTensor(const Operand& dst, const Operand& src, int rank, const uint32_t* dstShape,
                     const uint32_t* srcShape, int growing = 0,
                     const LocalView* temporary = nullptr);
// Each operand has `count` elements.
void InterleaveLanes(bool undoes, const Operand (&dst)[2], const Operand (&src)[2], int32_t count);

}  // namespace opcov::aicore

namespace AscendC {

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, opcov::aicore::Mask mask,
          uint8_t repeats, const CopyRepeatParams& p) {
  using namespace opcov::aicore;
  Elementwise(__func__, Op::kCopy, {mask, repeats, isSetMask}, {dst, p.dstStride, p.dstRepeatSize},
              {src, p.srcStride, p.srcRepeatSize});
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count) {
  opcov::aicore::GatherLanes(opcov::aicore::Lanes::First(count), dst, src, offsets, base);
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, opcov::aicore::Mask mask,
            uint8_t repeats, uint16_t dstRepStride) {
  opcov::aicore::GatherLanes({mask, repeats}, {dst, 1, dstRepStride}, src, offsets, base);
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count) {
  opcov::aicore::ScatterLanes(opcov::aicore::Lanes::First(count), dst, src, offsets, base);
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, opcov::aicore::Mask mask,
             uint8_t repeats, uint8_t srcRepStride) {
  opcov::aicore::ScatterLanes({mask, repeats}, dst, {src, 1, srcRepStride}, offsets, base);
}

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint8_t repeats, const GatherRepeatParams& p) {
  opcov::aicore::GatherBlocks({dst, p.dstBlkStride, p.dstRepStride}, src, offsets, repeats);
}

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats,
          const BrcbRepeatParams& p) {
  opcov::aicore::FillBlocks({dst, p.dstBlkStride, p.dstRepStride}, src, repeats);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const std::common_type_t<T>& first, uint32_t count) {
  using namespace opcov::aicore;
  NumberLanes(__func__, Lanes::First(count), dst, Operand::Scalar(first), Operand::Scalar(T(1)));
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const std::common_type_t<T>& first,
                    opcov::aicore::Mask mask, uint8_t repeats, uint16_t blockStride,
                    uint8_t repeatStride) {
  using namespace opcov::aicore;
  NumberLanes(__func__, {mask, repeats}, {dst, blockStride, repeatStride}, Operand::Scalar(first),
              Operand::Scalar(T(1)));
}

template <typename T>
void Arange(const LocalTensor<T>& dst, std::common_type_t<T> first, std::common_type_t<T> step,
            int32_t count) {
  using namespace opcov::aicore;
  NumberLanes(__func__, Lanes::First(count), dst, Operand::Scalar(first), Operand::Scalar(step));
}

template <typename T>
void ArithProgression(const LocalTensor<T>& dst, std::common_type_t<T> first,
                      std::common_type_t<T> step, int32_t count) {
  Arange(dst, first, step, count);
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  opcov::aicore::TransposeTensor(dst, src, nullptr, {});
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& temporary, const TransposeParamsExt& params) {
  opcov::aicore::TransposeTensor(dst, src, temporary.view_.at, params);
}

template <typename T>
void TransDataTo5HD(const uint64_t dst[], const uint64_t src[],
                    const TransDataTo5HDParams& params) {
  opcov::aicore::TransposeBlocks(opcov::aicore::kTypeOf<T>, dst, src, params);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& params) {
  uint64_t to[NCHW_CONV_ADDR_LIST_SIZE], from[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    to[i] = dst[i].GetPhyAddr();
    from[i] = src[i].GetPhyAddr();
  }
  TransDataTo5HD<T>(to, from, params);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params) {
  TransDataTo5HD<T>(reinterpret_cast<uint64_t*>(dst.view_.at),
                    reinterpret_cast<uint64_t*>(src.view_.at), params);
}

#define OPCOV_BROADCAST(name)                                                                   \
  template <typename T, int32_t rank, int32_t axis, bool isReuseSource = false>                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],    \
            const uint32_t srcShape[]) {                                                        \
    opcov::aicore::BroadcastTensor(dst, src, rank, dstShape, srcShape, axis);                   \
  }                                                                                             \
  template <typename T, int32_t rank, int32_t axis, bool isReuseSource = false>                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],    \
            const uint32_t srcShape[], const LocalTensor<uint8_t>& temporary) {                 \
    opcov::aicore::BroadcastTensor(dst, src, rank, dstShape, srcShape, axis, &temporary.view_); \
  }
OPCOV_BROADCAST(Broadcast)
OPCOV_BROADCAST(BroadCast)

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace opcov::aicore;
  Elementwise(__func__, Op::kCopy, Lanes::First(count, isSetMask), dst, src);
}

template <typename T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int32_t count) {
  opcov::aicore::InterleaveLanes(false, {dst0, dst1}, {src0, src1}, count);
}

template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                  const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count) {
  opcov::aicore::InterleaveLanes(true, {dst0, dst1}, {src0, src1}, count);
}

template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                  int32_t srcCount) {
  DeInterleave(dst0, dst1, src, src[srcCount / 2], srcCount / 2);
}

}  // namespace AscendC
