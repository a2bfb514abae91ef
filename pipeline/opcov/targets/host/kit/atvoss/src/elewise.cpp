#include "atvoss/elewise/elewise_tiling.h"
#include "atvoss/src/stand_in.h"

namespace Ops::Base {
inline namespace stand_in {
namespace {

ge::graphStatus InOneBlock(const gert::Shape& shape, EleBaseTilingData& record) {
  AnnounceStandIn();
  const int64_t size = shape.GetShapeSize();
  OP_CHECK_IF(size == 0, OP_LOGE("atvoss", "the output is empty"), return ge::GRAPH_FAILED);
  record.dim0 = record.blockFormer = record.elemNum = size;
  record.ubTailOfFormerBlock = record.ubTailOfTailBlock = size;
  record.ubFormer = std::min<int64_t>(size, INT32_MAX);
  record.blockNum = record.coreNum = record.ubLoopOfFormerBlock = record.ubLoopOfTailBlock = 1;
  record.scheMode = 1;
  return ge::GRAPH_SUCCESS;
}

}  // namespace

bool IsSameElewiseShape(const gert::Shape& first, const gert::Shape& second) {
  return first.GetShapeSize() == 1 || second.GetShapeSize() == 1 || first == second;
}

ge::graphStatus ElewiseTiling(const ElewiseTilingParams& problem, ElewiseTilingData& split) {
  split.innerKey = 0;
  return InOneBlock(problem.shape, split);
}

int64_t ElewiseBaseTiling::GetBlockDim() const { return 1; }

ge::graphStatus ElewiseBaseTiling::Fill(EleBaseTilingData* record, bool checkShapes) {
  const gert::StorageShape* output = context_->GetOutputShape(0);
  if (output == nullptr) output = context_->GetInputShape(0);
  OP_CHECK_NULL_WITH_CONTEXT(context_, output);
  for (size_t index = 0; const auto* input = context_->GetInputShape(index); ++index) {
    OP_CHECK_IF(
        checkShapes && !IsSameElewiseShape(input->GetStorageShape(), output->GetStorageShape()),
        OP_LOGE(context_, "input %zu does not have the output's shape", index),
        return ge::GRAPH_FAILED);
  }
  return InOneBlock(output->GetStorageShape(), *record);
}

ge::graphStatus ElewiseBaseTiling::Fill(EleBaseTilingData16B* record, bool checkShapes) {
  OP_CHECK_NULL_WITH_CONTEXT(context_, record);
  EleBaseTilingData whole{};
  const ge::graphStatus status = Fill(&whole, checkShapes);
  *record = whole;
  return status;
}

}  // namespace stand_in
}  // namespace Ops::Base
