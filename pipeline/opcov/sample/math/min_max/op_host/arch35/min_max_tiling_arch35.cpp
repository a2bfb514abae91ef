// Gives each core whole results where there are enough, and otherwise splits each reduction.
#include <algorithm>

#include "../min_max_axes.h"
#include "log/log.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

struct MinMaxChip {
  int64_t cores;
  int64_t bufferBytes;
};

struct MinMaxSplit {
  int64_t results;
  int64_t valuesPerResult;
  int64_t tileLength;
};

constexpr uint64_t kWholeResults = 100;
constexpr uint64_t kSplitReduction = 200;
constexpr uint64_t kStrided = 1;

static ge::graphStatus ReadMinMaxChip(gert::TilingParseContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t bufferBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bufferBytes);
  auto* chip = context->GetCompiledInfo<MinMaxChip>();
  chip->cores = platform.GetCoreNumAiv();
  chip->bufferBytes = static_cast<int64_t>(bufferBytes);
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus TileMinMax(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  const auto& chip = *context->GetCompileInfo<MinMaxChip>();
  auto& split = *context->GetTilingData<MinMaxSplit>();
  split = {1, 1, 0};
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (ops::IsReduced(*context->GetAttrs(), axis, rank)) {
      split.valuesPerResult *= shape[axis];
    } else {
      split.results *= shape[axis];
    }
  }

  const int64_t elementBytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  split.tileLength = std::min(split.valuesPerResult, chip.bufferBytes / 2 / elementBytes);
  uint64_t key = kWholeResults;
  int64_t cores = std::min(split.results, chip.cores);
  if (split.results < chip.cores && split.valuesPerResult > split.tileLength) {
    // The cores leave their partial results in the workspace.
    key = kSplitReduction;
    cores = std::min(Ops::Base::CeilDiv(split.valuesPerResult, split.tileLength), chip.cores);
    context->GetWorkspaceSizes(1)[0] = 2 * cores * split.results * elementBytes;
  }
  if (!ops::IsReduced(*context->GetAttrs(), rank - 1, rank)) {
    key += kStrided;
  }
  context->SetTilingKey(key);
  context->SetBlockDim(cores);
  OP_LOGI("MinMax", "tiling key %lu on %ld cores", key, cores);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(MinMax).Tiling(TileMinMax).TilingParse<MinMaxChip>(ReadMinMaxChip);

}  // namespace optiling
