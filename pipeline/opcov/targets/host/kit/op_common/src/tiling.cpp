// The helpers that tiling functions call.
#include "acl/src/half.h"
#include "op_host/tiling_base_class.h"
#include "op_host/tiling_base_util.h"
#include "util/const_util.h"
#include "util/fp16.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace Ops::Base {
namespace {

using platform_ascendc::PlatformAscendC;

template <typename Question>
uint32_t AskChip(const gert::PlatformContext* context, Question question) {
  OP_CHECK_IF(context == nullptr || context->GetPlatformInfo() == nullptr,
              OP_LOGE(context, "the context has no platform"), return 0);
  return std::invoke(question, PlatformAscendC(context->GetPlatformInfo()));
}

// Calls `read` with the elements of a constant input of 32-bit or 64-bit integers.
template <typename Reader>
bool ReadIntegers(const gert::KernelContext* context, int64_t index, Reader read) {
  const gert::Tensor* tensor = context != nullptr ? context->GetInputTensor(index) : nullptr;
  OP_CHECK_IF(tensor == nullptr || tensor->GetAddr() == nullptr,
              OP_LOGE(context, "input %" PRId64 " is not a constant", index), return false);
  switch (tensor->GetDataType()) {
    case ge::DT_INT32:
      return read(tensor->GetData<int32_t>(), tensor->GetShapeSize());
    case ge::DT_UINT32:
      return read(tensor->GetData<uint32_t>(), tensor->GetShapeSize());
    case ge::DT_INT64:
    case ge::DT_UINT64:
      return read(tensor->GetData<int64_t>(), tensor->GetShapeSize());
    default:
      OP_LOGW(context, "input %" PRId64 " does not hold integers of 32 or 64 bits", index);
      return false;
  }
}

SplitResult SplitBy(int64_t length, int64_t partLength) {
  const int64_t parts = CeilDiv(length, partLength);
  return {static_cast<int32_t>(parts), partLength, length - (parts - 1) * partLength};
}

}  // namespace

uint32_t GetAivCoreNum(const gert::PlatformContext* context) {
  return AskChip(context, &PlatformAscendC::GetCoreNumAiv);
}
uint32_t GetAicCoreNum(const gert::PlatformContext* context) {
  return AskChip(context, &PlatformAscendC::GetCoreNumAic);
}
uint32_t GetWorkspaceSize(const gert::PlatformContext* context) {
  return AskChip(context, &PlatformAscendC::GetLibApiWorkSpaceSize);
}

uint32_t GetUbSize(const gert::PlatformContext* context) {
  return AskChip(context, [](const PlatformAscendC& chip) {
    uint64_t bytes = 0;
    chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
    return bytes;
  });
}

bool IsRegbaseSocVersion(const gert::PlatformContext* context) {
  const NpuArch arch = PlatformAscendC(context->GetPlatformInfo()).GetCurNpuArch();
  return arch == NpuArch::DAV_3510 || arch == NpuArch::DAV_5102;
}

const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape oneElement{1};
  return shape.IsScalar() ? oneElement : shape;
}

bool GetConstInt(const gert::KernelContext* context, int64_t index, int64_t& value) {
  return ReadIntegers(context, index, [&](const auto* values, int64_t count) {
    if (count != 0) value = values[0];
    return count != 0;
  });
}

bool GetConstIntToShape(const gert::KernelContext* context, int64_t index, gert::Shape& shape) {
  return ReadIntegers(context, index, [&](const auto* values, int64_t count) {
    shape.SetScalar();
    for (int64_t axis = 0; axis < count; ++axis) shape.AppendDim(values[axis]);
    return true;
  });
}

uint64_t LastPow2(uint64_t value) { return uint64_t{1} << (63 - __builtin_clzll(value | 1)); }

bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& split) {
  if (length <= 0 || parts <= 0) return false;
  split = SplitBy(length, CeilDiv<int64_t>(length, parts));
  return true;
}

bool SplitIntoEqualByFactor(int64_t length, int32_t partLength, SplitResult& split) {
  if (length <= 0 || partLength <= 0) return false;
  split = SplitBy(length, partLength);
  // A single part counts as the tail.
  if (split.splitCount == 1) split.splitFactor = 0;
  return true;
}

uint16_t fp16_t::Round(double number) { return opcov::host::Half::From(number).bits; }
fp16_t::operator float() const { return opcov::host::Half{val}.Value(); }
uint16_t bfloat16::Round(float number) { return opcov::host::BrainHalf::From(number).bits; }
bfloat16::operator float() const { return opcov::host::BrainHalf{value}.Value(); }

ge::graphStatus TilingBaseClass::DoTiling() {
  OP_CHECK_NULL_WITH_CONTEXT(context_, context_);
  if (auto status = GetShapeAttrsInfo()) return status;
  if (auto status = GetPlatformInfo()) return status;
  if (!IsCapable()) return ge::GRAPH_PARAM_INVALID;
  if (auto status = DoOpTiling()) return status;
  if (auto status = DoLibApiTiling()) return status;
  if (auto status = GetWorkspaceSize()) return status;
  if (auto status = PostTiling()) return status;
  context_->SetTilingKey(GetTilingKey());
  DumpTilingInfo();
  return ge::GRAPH_SUCCESS;
}

}  // namespace Ops::Base
