// Tiling for Add. The key's tens give the arithmetic, and its units how the inputs are read.
#include <algorithm>

#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
namespace {

constexpr int64_t kBytesPerCore = 16384;

enum Arithmetic { kDirect = 10, kThroughFp32 = 20, kLogicalOr = 30, kPairs = 40, kUnsupported = 0 };
enum Reading { kSameShape = 1, kOneScalar = 2, kBroadcast = 3 };

Arithmetic ChooseArithmetic(ge::DataType type) {
  switch (type) {
    case ge::DT_FLOAT16:
    case ge::DT_BF16:
      return kThroughFp32;
    case ge::DT_BOOL:
      return kLogicalOr;
    case ge::DT_COMPLEX64:
      return kPairs;
    case ge::DT_FLOAT:
    case ge::DT_INT8:
    case ge::DT_UINT8:
    case ge::DT_INT32:
    case ge::DT_INT64:
      return kDirect;
    default:
      return kUnsupported;
  }
}

Reading ChooseReading(const gert::Shape& first, const gert::Shape& second) {
  if (first == second) {
    return kSameShape;
  }
  if (first.GetShapeSize() == 1 || second.GetShapeSize() == 1) {
    return kOneScalar;
  }
  return kBroadcast;
}

ge::graphStatus TileAdd(gert::TilingContext* context) {
  const ge::DataType type = context->GetOutputDesc(0)->GetDataType();
  const Arithmetic arithmetic = ChooseArithmetic(type);
  OP_CHECK_IF(arithmetic == kUnsupported, OP_LOGE("Add", "the AI Core cannot add this dtype"),
              return ge::GRAPH_FAILED);
  const Reading reading = ChooseReading(context->GetInputShape(0)->GetStorageShape(),
                                        context->GetInputShape(1)->GetStorageShape());

  const int64_t elements = context->GetOutputShape(0)->GetStorageShape().GetShapeSize();
  const int64_t perCore = kBytesPerCore / ge::GetSizeByDataType(type);
  int64_t cores = 1;
  if (elements > perCore) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    cores = std::min<int64_t>(elements / perCore, platform.GetCoreNumAiv());
  }
  context->SetBlockDim(cores);
  return context->SetTilingKey(int{arithmetic} + int{reading});
}

}  // namespace

IMPL_OP_OPTILING(Add).Tiling(TileAdd);

}  // namespace optiling
