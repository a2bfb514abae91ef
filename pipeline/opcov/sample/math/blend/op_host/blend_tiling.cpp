// Deals the elements out to the cores in whole tiles. Only the last tile may be short.
#include "../op_kernel/blend_tiling_data.h"
#include "../op_kernel/blend_tiling_key.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

constexpr int64_t kTileElements = 2048;

static ge::graphStatus TileBlend(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (shape != context->GetInputShape(1)->GetStorageShape() ||
      shape != context->GetOutputShape(0)->GetStorageShape()) {
    OP_LOGE(context->GetNodeName(), "first, second and out must have one shape");
    return ge::GRAPH_FAILED;
  }
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const int64_t elements = shape.GetShapeSize();
  const int64_t tiles = Ops::Base::CeilDiv(elements, kTileElements);
  const int64_t tilesPerCore = Ops::Base::CeilDiv<int64_t>(tiles, platform.GetCoreNumAiv());

  auto* tiling = context->GetTilingData<BlendTiling>();
  tiling->elements = elements;
  tiling->coreElements = tilesPerCore * kTileElements;
  tiling->tileElements = kTileElements;
  tiling->weight = *context->GetAttrs()->GetFloat(0);
  context->SetBlockDim(Ops::Base::CeilDiv(tiles, tilesPerCore));
  const bool isHalf = context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT16;
  context->SetTilingKey(GET_TPL_TILING_KEY(isHalf));
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Blend).Tiling(TileBlend);

}  // namespace optiling
