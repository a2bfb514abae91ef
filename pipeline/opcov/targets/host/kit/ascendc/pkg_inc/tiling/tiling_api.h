// The host side of Ascend C's high-level API. A query that host cannot answer stops the tiling by
// name.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/tensor.h"
#include "tiling/matmul/matmul_tiling.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(SoftMaxTiling)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(TopkTiling)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormSeparateTiling)
END_TILING_DATA_DEF

}  // namespace optiling

namespace AscendC {

constexpr uint32_t BLOCK_CUBE = 16;
constexpr uint32_t ONE_BLK_SIZE = 32;

enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class SortType { MERGE_SORT, RADIX_SORT };
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
enum class ReducePattern { AR, RA, R, ARA };

struct CosConfig {
  CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};

struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;
  bool sorted = true;
};

OPCOV_UNSUPPORTED(AscendC, GetAsinhMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetAtanMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetBroadCastMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetConcatTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetExpMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetLayerNormMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetLayerNormNDTilingInfo)
OPCOV_UNSUPPORTED(AscendC, GetLogMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetNormalizeMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetPowerMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetReduceSumMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSigmoidMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSignMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSoftMaxFlashV2MinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSoftMaxGradMaxTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSoftMaxMaxTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSortMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSortTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetTanhMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetTopKMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetWelfordFinalizeMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetWelfordUpdateMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, SoftMaxFlashV2TilingFunc)
OPCOV_UNSUPPORTED(AscendC, SoftMaxGradTilingFunc)
OPCOV_UNSUPPORTED(AscendC, SoftMaxTilingFunc)
OPCOV_UNSUPPORTED(AscendC, TopKTilingFunc)

void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool isInteger,
                                 uint32_t typeSize, uint32_t& buffers, uint32_t& extraBytes);
void GetSinMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                         uint32_t& most, uint32_t& least);
void GetCosMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                         uint32_t& most, uint32_t& least);
template <typename... Arguments>
uint32_t GetCosMaxMinTmpSize(const CosConfig&, Arguments&&...) {
  return opcov::host::Unsupported("AscendC::GetCosMaxMinTmpSize");
}
void GetFmodTmpBufferFactorSize(uint32_t typeSize, uint32_t& buffers, uint32_t& extraBytes);

}  // namespace AscendC
