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

struct BinaryDefaultType {};
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;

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
  // All lanes, whatever the mask register holds.
  static Lanes Whole(int64_t repeats) { return {0, repeats, false, false, true}; }
  Mask mask;
  int64_t repeats;
  bool setsMask = true;
  bool isCount = false;
  bool isWhole = false;
  int64_t mostRepeats = AscendC::MAX_REPEAT_TIMES;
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
  static Operand Scalar(T value) {
    static_assert(sizeof(T) <= sizeof(uint64_t));
    Operand scalar;
    *reinterpret_cast<T*>(&scalar.value) = value;
    scalar.type = kTypeOf<T>;
    scalar.kind = kScalar;
    return scalar;
  }
  // A source of type T that may be a scalar, or a tensor that stands for its first element.
  template <typename T>
  static Operand Source(const AscendC::LocalTensor<T>& tensor, bool isElement, uint16_t block = 1,
                        uint16_t repeat = 8) {
    Operand source(tensor, block, repeat);
    if (isElement) source.kind = kElement;
    return source;
  }
  template <typename T, typename S>
  static Operand Source(const S& scalar, bool, uint16_t = 1, uint16_t = 8) {
    return Scalar(static_cast<T>(scalar));
  }
  char* at = nullptr;
  uint64_t value = 0;
  Type type{};
  uint16_t blockStride = 1, repeatStride = 8;
  enum : uint8_t { kAbsent, kScalar, kElement, kTensor } kind = kAbsent;
};

template <typename T>
constexpr bool kIsTensor = false;
template <typename T>
constexpr bool kIsTensor<AscendC::LocalTensor<T>> = true;

// The two sources of a call such as Adds. On the 950 either may be the scalar, or a tensor's
// element.
struct ScalarPair {
  Operand a, b;
};

template <typename A, typename B>
struct ElementOfEither : ElementOfEither<B, void> {};
template <typename T, typename B>
struct ElementOfEither<AscendC::LocalTensor<T>, B> {
  using Element = T;
};

template <typename A, typename B>
ScalarPair PairOf(const A& a, const B& b, AscendC::BinaryConfig config, uint16_t block = 1,
                  uint16_t repeat = 8) {
#if __NPU_ARCH__ != 3510
  static_assert(kIsTensor<A> && !kIsTensor<B>, "on this chip it takes a tensor and then a scalar");
#endif
  using T = typename ElementOfEither<A, B>::Element;
  const bool both = kIsTensor<A> && kIsTensor<B>;
  return {Operand::Source<T>(a, both && config.scalarTensorIndex == 0, block, repeat),
          Operand::Source<T>(b, both && config.scalarTensorIndex != 0, block, repeat)};
}

// The default of a template argument that picks one of a device's approximations.
inline constexpr int kAnyAlgorithm = 0;

void SetMaskMode(AscendC::MaskMode mode);
void SetMask(const Mask& mask);
// What the mask register holds in counter mode, or else -1.
int64_t CountInMask();
// For an address that may be only an offset, as on a device.
char* LocalAddress(uint64_t address);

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
