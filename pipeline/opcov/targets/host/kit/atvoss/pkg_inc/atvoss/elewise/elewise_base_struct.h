// The records of element-wise kernels, which operators embed in their own.
#pragma once

#include <cstdint>

namespace Ops::Base {
inline namespace stand_in {

struct EleBaseTilingData16B {
  int64_t dim0;
  int32_t coreNum, ubFormer;
};

struct EleBaseTilingData : EleBaseTilingData16B {
  int64_t blockFormer, blockNum, ubLoopOfFormerBlock, ubLoopOfTailBlock;
  int64_t ubTailOfFormerBlock, ubTailOfTailBlock, elemNum;
  uint64_t scheMode;
};

template <int kScalarBytes>
struct EleRecordWithScalars : EleBaseTilingData16B {
  char scalarData[kScalarBytes];
};

using EleBaseTilingDataV2 = EleBaseTilingData;
using EleBaseTilingData24B = EleRecordWithScalars<8>;
using EleBaseTilingData32B = EleRecordWithScalars<16>;

}  // namespace stand_in
}  // namespace Ops::Base
