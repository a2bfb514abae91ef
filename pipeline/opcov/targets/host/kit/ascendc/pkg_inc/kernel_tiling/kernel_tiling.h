// The records that Ascend C's own tiling functions fill, in the kernel's plain form.
#pragma once

#include <cstdint>

// clang-format off
#define OPCOV_CUBE_TILING(X)                                                                      \
  X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM)      \
  X(baseN) X(baseK) X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength)              \
  X(iterateOrder) X(shareMode) X(shareL1Size) X(shareL0CSize) X(shareUbSize) X(batchM) X(batchN)  \
  X(singleBatchM) X(singleBatchN) X(stepKa) X(stepKb) X(depthAL1CacheUB) X(depthBL1CacheUB)       \
  X(dbL0A) X(dbL0B) X(dbL0C) X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) X(ALayoutInfoG)      \
  X(ALayoutInfoD) X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD) \
  X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2) X(BatchNum)   \
  X(mxTypePara)
// clang-format on

#define OPCOV_PLAIN_FIELD(name) int32_t name = 0;

namespace AscendC::tiling {

struct TCubeTiling {
  OPCOV_CUBE_TILING(OPCOV_PLAIN_FIELD)
};

// Only functions that host lacks would fill these.
struct SoftMaxTiling {};
struct TopkTiling {};
struct LayerNormSeparateTiling {};

}  // namespace AscendC::tiling

using AscendC::tiling::TCubeTiling;
