// Copies between global memory and the unified buffer, and their atomic modes.
#pragma once

#include "opcov/ascendc/synchronisation.h"

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() {}
  DataCopyParams(uint16_t count, uint16_t length, uint16_t srcStrideIn, uint16_t dstStrideIn)
      : blockCount(count), blockLen(length), srcStride(srcStrideIn), dstStride(dstStrideIn) {}
  uint16_t blockCount = 1, blockLen = 0;
  union {
    uint16_t srcGap = 0, srcStride;
  };
  union {
    uint16_t dstGap = 0, dstStride;
  };
};

struct DataCopyExtParams {
#if __NPU_ARCH__ == 3510
  using Stride = int64_t;
#else
  using Stride = uint32_t;
#endif
  DataCopyExtParams() {}
  DataCopyExtParams(uint16_t count, uint32_t length, Stride srcStrideIn, Stride dstStrideIn,
                    uint32_t rsvIn)
      : blockCount(count),
        blockLen(length),
        srcStride(srcStrideIn),
        dstStride(dstStrideIn),
        rsv(rsvIn) {}
  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Stride srcStride = 0, dstStride = 0;
  uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() {}
  DataCopyPadExtParams(bool pads, uint8_t left, uint8_t right, T value)
      : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}
  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  T paddingValue{};
};

// Its value is the element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct LoopModeParams {
  LoopModeParams() {}
  LoopModeParams(uint32_t inner, uint32_t outer, uint64_t innerSrc, uint64_t innerDst,
                 uint64_t outerSrc, uint64_t outerDst)
      : loop1Size(inner),
        loop2Size(outer),
        loop1SrcStride(innerSrc),
        loop1DstStride(innerDst),
        loop2SrcStride(outerSrc),
        loop2DstStride(outerDst) {}
  uint32_t loop1Size = 0, loop2Size = 0;
  uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };
enum class PaddingMode : uint8_t { Normal, Compact };

}  // namespace AscendC

namespace opcov::aicore {

// Rows to copy. The units of the length and the gaps depend on the call.
struct Rows {
  void* to;
  const void* from;
  const void* tensor;  // The one in global memory, if any.
  Type type;
  int64_t count, length, fromGap, toGap;
};

struct Padding {
  bool given;
  uint8_t left, right;
  const void* value;
};

void CopyBlocks(const Rows& rows);
void CopyInPadded(const Rows& rows, const Padding& padding, bool compact);
void CopyOutPadded(const Rows& rows, bool compact);
void SetPadding(const void* value, size_t bytes);
void SetLoops(const AscendC::LoopModeParams& loops, AscendC::DataCopyMVType way);
// Through the unified buffer's free space.
void FillGlobal(const char* call, const Rows& row);
// Op::kCopy turns it off.
void SetAtomicOp(Op op);
void SetAtomicType(Type type);

template <typename T, typename Params>
Rows RowsOf(void* to, const void* from, const void* tensor, const Params& params) {
  return {to,
          from,
          tensor,
          kTypeOf<T>,
          params.blockCount,
          params.blockLen,
          params.srcStride,
          params.dstStride};
}

// A length that is not whole blocks is rounded down.
template <typename T>
AscendC::DataCopyParams OneRow(uint32_t count) {
  return {1, uint16_t(ByteOffset<T>(count) / kBlockBytes), 0, 0};
}

}  // namespace opcov::aicore

namespace AscendC {

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params) {
  opcov::aicore::CopyBlocks(opcov::aicore::RowsOf<T>(dst.view_.at, src.at_, src.tensor_, params));
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  opcov::aicore::CopyBlocks(opcov::aicore::RowsOf<T>(dst.at_, src.view_.at, dst.tensor_, params));
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  opcov::aicore::CopyBlocks(opcov::aicore::RowsOf<T>(dst.view_.at, src.view_.at, nullptr, params));
}

template <typename T, template <typename> class To, template <typename> class From>
void DataCopy(const To<T>& dst, const From<T>& src, uint32_t count) {
  DataCopy(dst, src, opcov::aicore::OneRow<T>(count));
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad) {
  opcov::aicore::CopyInPadded(opcov::aicore::RowsOf<T>(dst.view_.at, src.at_, src.tensor_, params),
                              {pad.isPad, pad.leftPadding, pad.rightPadding, &pad.paddingValue},
                              mode == PaddingMode::Compact);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyParams& params, const DataCopyPadParams& pad) {
  opcov::aicore::CopyInPadded(opcov::aicore::RowsOf<T>(dst.view_.at, src.at_, src.tensor_, params),
                              {pad.isPad, pad.leftPadding, pad.rightPadding, &pad.paddingValue},
                              mode == PaddingMode::Compact);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params) {
  opcov::aicore::CopyOutPadded(opcov::aicore::RowsOf<T>(dst.at_, src.view_.at, dst.tensor_, params),
                               mode == PaddingMode::Compact);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyParams& params) {
  DataCopyPad<T, mode>(
      dst, src,
      DataCopyExtParams(params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0));
}

inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType way) {
  opcov::aicore::SetLoops(loops, way);
}
inline void ResetLoopModePara(DataCopyMVType way) { SetLoopModePara({1, 1, 0, 0, 0, 0}, way); }

template <typename T>
void InitOutput(GlobalTensor<T> dst, uint32_t count, std::common_type_t<T> value = 0) {
  opcov::aicore::FillGlobal(__func__,
                            {dst.at_, &value, dst.tensor_, opcov::aicore::kTypeOf<T>, count});
}

template <typename T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, std::common_type_t<T> value) {
  opcov::aicore::FillGlobal(
      __func__, {dst.at_, &value, dst.tensor_, opcov::aicore::kTypeOf<T>, int64_t(count)});
  PipeBarrier<PIPE_MTE3>();
}

template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, std::common_type_t<T> value) {
  Fill(dst, count, value);
}

template <typename T, TPosition = TPosition::MAX>
void SetPadValue(T value) {
  opcov::aicore::SetPadding(&value, sizeof value);
}

template <typename T>
void SetAtomicType() {
  opcov::aicore::SetAtomicType(opcov::aicore::kTypeOf<T>);
}

#define OPCOV_ATOMIC_MODE(name, op)                    \
  template <typename T>                                \
  void name() {                                        \
    SetAtomicType<T>();                                \
    opcov::aicore::SetAtomicOp(opcov::aicore::Op::op); \
  }
OPCOV_ATOMIC_MODE(SetAtomicAdd, kAdd)
OPCOV_ATOMIC_MODE(SetAtomicMax, kMax)
OPCOV_ATOMIC_MODE(SetAtomicMin, kMin)

inline void DisableDmaAtomic() { opcov::aicore::SetAtomicOp(opcov::aicore::Op::kCopy); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

}  // namespace AscendC
