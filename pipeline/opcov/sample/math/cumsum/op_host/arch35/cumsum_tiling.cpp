// Reads the chip and the launch, and hands them to the tiling for the dtype.
#include "cumsum_tiling.h"

#include "log/log.h"
#include "op_host/tiling_base_util.h"
#include "register/op_impl_registry.h"
#include "util/const_util.h"
#include "util/platform_util.h"

namespace optiling {

static ge::graphStatus ReadChip(gert::TilingParseContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t bufferBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bufferBytes);
  auto* chip = context->GetCompiledInfo<CumsumChip>();
  chip->cores = platform.GetCoreNumAiv();
  chip->bufferBytes = static_cast<int64_t>(bufferBytes);
  chip->cacheLineBytes = Ops::Base::GetCacheLineSize(context);
  chip->blockBytes = Ops::Base::GetUbBlockSize(context);
  return ge::GRAPH_SUCCESS;
}

static CumsumProblem Flatten(const gert::Shape& shape, int64_t axis) {
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  if (axis < 0) {
    axis += rank;
  }
  CumsumProblem problem{1, shape[axis], 1};
  for (int64_t i = 0; i < axis; ++i) {
    problem.outer *= shape[i];
  }
  for (int64_t i = axis + 1; i < rank; ++i) {
    problem.inner *= shape[i];
  }
  return problem;
}

static ge::graphStatus TileCumsum(gert::TilingContext* context) {
  int64_t axis = 0;
  OP_CHECK_IF(!Ops::Base::GetConstInt(context, 1, axis),
              OP_LOGE("Cumsum", "the axis is not constant"), return ge::GRAPH_FAILED);
  const gert::Shape& shape =
      Ops::Base::EnsureNotScalar(context->GetInputShape(0)->GetStorageShape());
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  CumsumProblem problem = Flatten(shape, axis);
  problem.elementBytes = ge::GetSizeByDataType(type);
  problem.exclusive = *context->GetAttrs()->GetBool(0);
  problem.reverse = *context->GetAttrs()->GetBool(1);

  const auto& chip = *context->GetCompileInfo<CumsumChip>();
  auto& split = *context->GetTilingData<CumsumSplit>();
  if (type == ge::DT_FLOAT || type == ge::DT_FLOAT16 || type == ge::DT_BF16) {
    split = SplitFloats(problem, chip);
  } else {
    split = SplitIntegers(problem, chip);
  }
  split.shift = problem.exclusive ? 1 : 0;
  if (problem.reverse) {
    split.firstTile = (problem.length - 1) / split.tileLength * split.tileLength;
  }

  context->SetTilingKey(split.key);
  context->SetBlockDim(split.cores);
  if (split.coresPerRow > 1) {
    // Cores that share a row start together and pass their carries through the workspace.
    context->SetScheduleMode(1);
    context->GetWorkspaceSizes(1)[0] = split.cores * chip.cacheLineBytes;
  }
  OP_LOGI("Cumsum", "tiling key %lu on %ld cores", split.key, split.cores);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Cumsum)
    .Tiling(TileCumsum)
    .TilingParse<CumsumChip>(ReadChip)
    .TilingInputsDataDependency({1});

}  // namespace optiling
