// The records that Ascend C's own tiling functions fill, in the kernel's plain form.
#pragma once

#include <cstdint>

// clang-format off
#define OPCOV_CUBE_TILING(X)                                                                      \
  X(int32_t, usedCoreNum) X(int32_t, M) X(int32_t, N) X(int32_t, Ka) X(int32_t, Kb)               \
  X(int32_t, singleCoreM) X(int32_t, singleCoreN) X(int32_t, singleCoreK) X(int32_t, baseM)       \
  X(int32_t, baseN) X(int32_t, baseK) X(int32_t, depthA1) X(int32_t, depthB1) X(int32_t, stepM)   \
  X(int32_t, stepN) X(int32_t, isBias) X(int32_t, transLength) X(int32_t, iterateOrder)           \
  X(int32_t, shareMode) X(int32_t, shareL1Size) X(int32_t, shareL0CSize) X(int32_t, shareUbSize)  \
  X(int32_t, batchM) X(int32_t, batchN) X(int32_t, singleBatchM) X(int32_t, singleBatchN)         \
  X(int32_t, stepKa) X(int32_t, stepKb) X(int32_t, depthAL1CacheUB) X(int32_t, depthBL1CacheUB)   \
  X(int32_t, dbL0A) X(int32_t, dbL0B) X(int32_t, dbL0C) X(int32_t, ALayoutInfoB)                  \
  X(int32_t, ALayoutInfoS) X(int32_t, ALayoutInfoN) X(int32_t, ALayoutInfoG)                      \
  X(int32_t, ALayoutInfoD) X(int32_t, BLayoutInfoB) X(int32_t, BLayoutInfoS)                      \
  X(int32_t, BLayoutInfoN) X(int32_t, BLayoutInfoG) X(int32_t, BLayoutInfoD)                      \
  X(int32_t, CLayoutInfoB) X(int32_t, CLayoutInfoS1) X(int32_t, CLayoutInfoN)                     \
  X(int32_t, CLayoutInfoG) X(int32_t, CLayoutInfoS2) X(int32_t, BatchNum) X(int32_t, mxTypePara)

#define OPCOV_SOFTMAX_TILING(X)                                                                   \
  X(uint32_t, srcM) X(uint32_t, srcK) X(uint32_t, srcSize) X(uint32_t, outMaxM)                   \
  X(uint32_t, outMaxK) X(uint32_t, outMaxSize) X(uint32_t, splitM) X(uint32_t, splitK)            \
  X(uint32_t, splitSize) X(uint32_t, reduceM) X(uint32_t, reduceK) X(uint32_t, reduceSize)        \
  X(uint32_t, rangeM) X(uint32_t, tailM) X(uint32_t, tailSplitSize) X(uint32_t, tailReduceSize)

#define OPCOV_TOPK_TILING(X)                                                                      \
  X(int32_t, tmpLocalSize) X(int32_t, allDataSize) X(int32_t, innerDataSize)                      \
  X(uint32_t, sortRepeat) X(int32_t, mrgSortRepeat) X(int32_t, kAlignFourBytes)                   \
  X(int32_t, kAlignTwoBytes) X(int32_t, maskOffset) X(int32_t, maskVreducev2FourBytes)            \
  X(int32_t, maskVreducev2TwoBytes) X(int32_t, mrgSortSrc1offset) X(int32_t, mrgSortSrc2offset)   \
  X(int32_t, mrgSortSrc3offset) X(int32_t, mrgSortTwoQueueSrc1Offset)                             \
  X(int32_t, mrgFourQueueTailPara1) X(int32_t, mrgFourQueueTailPara2)                             \
  X(int32_t, srcIndexOffset) X(uint32_t, copyUbToUbBlockCount)                                    \
  X(int32_t, topkMrgSrc1MaskSizeOffset) X(int32_t, topkNSmallSrcIndexOffset)                      \
  X(uint32_t, vreduceValMask0) X(uint32_t, vreduceValMask1) X(uint32_t, vreduceIdxMask0)          \
  X(uint32_t, vreduceIdxMask1) X(uint16_t, vreducehalfValMask0)                                   \
  X(uint16_t, vreducehalfValMask1) X(uint16_t, vreducehalfValMask2)                               \
  X(uint16_t, vreducehalfValMask3) X(uint16_t, vreducehalfValMask4)                               \
  X(uint16_t, vreducehalfValMask5) X(uint16_t, vreducehalfValMask6)                               \
  X(uint16_t, vreducehalfValMask7)

#define OPCOV_LAYER_NORM_TILING(X)                                                                \
  X(uint32_t, aLength) X(uint32_t, rLength) X(uint32_t, halfAddRepeatTimes)                       \
  X(uint32_t, rHeadLength) X(float, k2Rec) X(float, k2RRec) X(uint32_t, inputXSize)               \
  X(uint32_t, meanVarSize) X(uint32_t, numberOfTmpBuf) X(uint32_t, varianceTmpTensorPos)          \
  X(uint32_t, varianceTmpTensorSize) X(uint32_t, tmpBufSize) X(uint32_t, oneTmpSize)              \
  X(uint32_t, firstTmpStartPos) X(uint32_t, secondTmpStartPos) X(uint32_t, thirdTmpStartPos)      \
  X(uint32_t, loopRound) X(uint32_t, inputRoundSize) X(uint32_t, inputTailSize)                   \
  X(uint32_t, inputTailPos) X(uint32_t, meanVarRoundSize) X(uint32_t, meanVarTailSize)            \
  X(uint32_t, meanVarTailPos) X(uint32_t, arCurLength) X(uint32_t, aCurLength)                    \
  X(float, rValueBack)
// clang-format on

#define OPCOV_PLAIN_FIELD(Type, name) Type name = 0;

namespace AscendC::tiling {

struct TCubeTiling {
  OPCOV_CUBE_TILING(OPCOV_PLAIN_FIELD)
};

struct SoftMaxTiling {
  OPCOV_SOFTMAX_TILING(OPCOV_PLAIN_FIELD)
};

struct TopkTiling {
  OPCOV_TOPK_TILING(OPCOV_PLAIN_FIELD)
};

struct LayerNormSeparateTiling {
  OPCOV_LAYER_NORM_TILING(OPCOV_PLAIN_FIELD)
};

}  // namespace AscendC::tiling

using AscendC::tiling::LayerNormSeparateTiling;
using AscendC::tiling::SoftMaxTiling;
using AscendC::tiling::TCubeTiling;
using AscendC::tiling::TopkTiling;
