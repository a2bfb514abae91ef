// What all vector calls share: operands with their strides, and the choice of lanes.
#pragma once

#include "opcov/ascendc/tensors.h"

namespace AscendC {

struct UnaryRepeatParams {
  UnaryRepeatParams() {}
  UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep)
      : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep) {}
  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() {}
  BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep,
                     uint8_t src0Rep, uint8_t src1Rep)
      : dstBlkStride(dstBlk),
        src0BlkStride(src0Blk),
        src1BlkStride(src1Blk),
        dstRepStride(dstRep),
        src0RepStride(src0Rep),
        src1RepStride(src1Rep) {}
  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };
constexpr uint64_t MASK_PLACEHOLDER = 0;

}  // namespace AscendC

namespace opcov::aicore {

// The mask argument of a call: a number of lanes, or a bit for each.
struct Mask {
  Mask(const uint64_t bits[]) : low(bits[0]), high(bits[1]), isBits(true) {}
  template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, uint64_t>>>
  Mask(T lanes) : low(lanes) {}
  uint64_t low, high = 0;
  bool isBits = false;
};

// The lanes that a call works on: the first n, or repeats under a mask.
struct Lanes {
  static Lanes First(int64_t count, bool setsMask = true) { return {count, 1, setsMask, true}; }
  Mask mask;
  int64_t repeats;
  bool setsMask = true;
  bool isCount = false;
};

// Strides are in blocks. The count form of a call has none.
struct Operand {
  Operand() {}
  template <typename T>
  Operand(const AscendC::LocalTensor<T>& tensor, uint16_t block = 1, uint16_t repeat = 8)
      : at(tensor.view_.at),
        type(kTypeOf<T>),
        blockStride(block),
        repeatStride(repeat),
        kind(kTensor) {}
  template <typename T>
  static Operand Scalar(const T& value) {
    Operand scalar;
    scalar.at = const_cast<char*>(reinterpret_cast<const char*>(&value));
    scalar.type = kTypeOf<T>;
    scalar.kind = kScalar;
    return scalar;
  }
  char* at = nullptr;
  Type type{};
  uint16_t blockStride = 1, repeatStride = 8;
  enum : uint8_t { kAbsent, kScalar, kTensor } kind = kAbsent;
};

void SetMaskMode(AscendC::MaskMode mode);
void SetMask(const Mask& mask);

}  // namespace opcov::aicore

namespace AscendC {

inline void SetMaskCount() { opcov::aicore::SetMaskMode(MaskMode::COUNTER); }
inline void SetMaskNorm() { opcov::aicore::SetMaskMode(MaskMode::NORMAL); }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low) {
  const uint64_t bits[] = {low, high};
  opcov::aicore::SetMask(bits);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t lanes) {
  if (mode == MaskMode::COUNTER) return SetVectorMask<T>(0, lanes);
  opcov::aicore::SetMask(lanes);
}

inline void ResetMask() { SetVectorMask<half>(~uint64_t{0}, ~uint64_t{0}); }

}  // namespace AscendC
