// It has a fault on purpose, which the developer's walk-through finds and mends.
#include "../op_kernel/halve_tiling_data.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus TileHalve(gert::TilingContext* context) {
  const int64_t elements = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  if (elements <= 0) return ge::GRAPH_FAILED;
  auto* tiling = context->GetTilingData<HalveTiling>();
  tiling->tiles = (elements - 1) / kTile + 1;
  tiling->lastTile = elements % kTile;
  const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  const int64_t cores = chip.GetCoreNumAiv();
  return context->SetBlockDim(tiling->tiles < cores ? tiling->tiles : cores);
}

IMPL_OP_OPTILING(Halve).Tiling(TileHalve);
