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

OPCOV_UNSUPPORTED(AscendC, GetExpMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetLayerNormMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetLayerNormNDTilingInfo)
OPCOV_UNSUPPORTED(AscendC, GetNormalizeMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSigmoidMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSignMaxMinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSoftMaxFlashV2MinTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSoftMaxGradMaxTmpSize)
OPCOV_UNSUPPORTED(AscendC, GetSoftMaxMaxTmpSize)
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
void GetAsinMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                          uint32_t& most, uint32_t& least);
void GetAsinhMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                           uint32_t& most, uint32_t& least);
void GetAtanMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                          uint32_t& most, uint32_t& least);
void GetLogMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                         uint32_t& most, uint32_t& least);
void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool isInteger,
                           uint32_t typeSize, bool reusesSource, uint32_t& most, uint32_t& least);
void GetReduceSumMaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern,
                               bool rowsArePadded, bool reusesSource, uint32_t& most,
                               uint32_t& least);
void GetReduceMaxMaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern,
                               bool rowsArePadded, bool reusesSource, uint32_t& most,
                               uint32_t& least);
void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& chip, const ge::Shape& from,
                               const ge::Shape& to, uint32_t typeSize, bool reusesSource,
                               uint32_t& most, uint32_t& least);
void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType valueType, ge::DataType indexType,
                          bool reusesSource, const SortConfig& config, uint32_t& most,
                          uint32_t& least);
uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& chip, uint32_t count,
                          uint32_t typeSize);
uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& chip, uint32_t count,
                        uint32_t typeSize);
void GetFmodTmpBufferFactorSize(uint32_t typeSize, uint32_t& buffers, uint32_t& extraBytes);

}  // namespace AscendC
