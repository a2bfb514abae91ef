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
OPCOV_SOFTMAX_TILING(TILING_DATA_FIELD_DEF)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(TopkTiling)
OPCOV_TOPK_TILING(TILING_DATA_FIELD_DEF)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormSeparateTiling)
OPCOV_LAYER_NORM_TILING(TILING_DATA_FIELD_DEF)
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

// Its symbols must differ from those of the real library, which --devkit links.
inline namespace stand_in {

// Stops the tiling. A build whose objects name it says where the real library is.
uint32_t Lacks(const char* name);

#define OPCOV_UNSUPPORTED(Function)      \
  template <typename... Arguments>       \
  uint32_t Function(Arguments&&...) {    \
    return Lacks("AscendC::" #Function); \
  }

OPCOV_UNSUPPORTED(GetAscendAntiQuantMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetAscendDequantMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetAscendQuantMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetCumSumMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetDropOutMinTmpSize)
OPCOV_UNSUPPORTED(GetExpMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetLayerNormMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetLayerNormNDTilingInfo)
OPCOV_UNSUPPORTED(GetLog2TmpBufferFactorSize)
OPCOV_UNSUPPORTED(GetLogTmpBufferFactorSize)
OPCOV_UNSUPPORTED(GetNormalizeMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetSelectWithBytesMaskMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetSelectWithBytesMaskMinTmpSize)
OPCOV_UNSUPPORTED(GetSigmoidMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetSignMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetSoftMaxFlashMinTmpSize)
OPCOV_UNSUPPORTED(GetSoftMaxFlashV2MaxTmpSize)
OPCOV_UNSUPPORTED(GetSoftMaxFlashV2MinTmpSize)
OPCOV_UNSUPPORTED(GetSoftMaxGradMaxTmpSize)
OPCOV_UNSUPPORTED(GetSoftMaxGradMinTmpSize)
OPCOV_UNSUPPORTED(GetSoftMaxMaxTmpSize)
OPCOV_UNSUPPORTED(GetSoftMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetSwiGLUMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetTanhMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetTopKMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetWelfordFinalizeMaxMinTmpSize)
OPCOV_UNSUPPORTED(GetWelfordUpdateMaxMinTmpSize)
OPCOV_UNSUPPORTED(IsBasicBlockInSoftMax)
OPCOV_UNSUPPORTED(SoftMaxFlashV2TilingFunc)
OPCOV_UNSUPPORTED(SoftMaxGradTilingFunc)
OPCOV_UNSUPPORTED(SoftMaxTilingFunc)
OPCOV_UNSUPPORTED(TopKTilingFunc)

void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool isInteger,
                                 uint32_t typeSize, uint32_t& buffers, uint32_t& extraBytes);
void GetSinMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                         uint32_t& most, uint32_t& least);
void GetCosMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                         uint32_t& most, uint32_t& least);
template <typename... Arguments>
uint32_t GetCosMaxMinTmpSize(const CosConfig&, Arguments&&...) {
  return Lacks("AscendC::GetCosMaxMinTmpSize");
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

}  // namespace stand_in
}  // namespace AscendC
