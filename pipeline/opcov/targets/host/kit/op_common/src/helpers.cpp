// The toolkit's helpers that tiling functions call.
#include "acl/src/device.h"
#include "atvoss/broadcast/broadcast_tiling.h"
#include "opdev/shape_utils.h"
#include "register/tilingdata_base.h"
#include "util/const_util.h"

namespace Ops::Base {

std::string LogSubject(const gert::NodeContext* context) {
  return context != nullptr ? context->GetNodeName() : "nil";
}

void RecordFields(const std::vector<const char*>& labels, const std::vector<const char*>& values) {
  for (size_t index = 0; index < labels.size(); ++index) {
    opcov::host::RecordError(labels[index], "%s", LogSubject(values[index]));
  }
}

std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
std::string ToString(const gert::Shape& shape) { return op::ToString(shape).GetString(); }

const fe::PlatFormInfos& Chip() noexcept { return opcov::host::CurrentPlatform(); }

bool GetConstInt(const gert::TilingContext* context, int64_t index, int64_t& value) {
  const gert::Tensor* tensor = context->GetInputTensor(index);
  if (tensor == nullptr || tensor->constant == nullptr) return false;
  switch (tensor->GetDataType()) {
    case ge::DT_INT32:
      value = *tensor->GetData<int32_t>();
      return true;
    case ge::DT_INT64:
      value = *tensor->GetData<int64_t>();
      return true;
    default:
      return false;
  }
}

BroadcastTiling::BroadcastTiling(gert::TilingContext* context) noexcept : context_(context) {}

BroadcastTiling::~BroadcastTiling() = default;

ge::graphStatus BroadcastTiling::DoTiling() {
  const gert::Shape& output = context_->GetOutputShape(0)->GetStorageShape();
  mode_ = 1;
  for (size_t index = 0; index < context_->node->inputCount; ++index) {
    if (context_->GetInputShape(index)->GetStorageShape() != output) mode_ = 2;
  }
  const platform_ascendc::PlatformAscendC platform(context_->GetPlatformInfo());
  context_->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  return context_->SetBlockDim(platform.GetCoreNumAiv());
}

uint64_t EncodeTilingKey(std::initializer_list<uint64_t> choices) {
  uint64_t key = 0;
  for (uint64_t choice : choices) key = key << 8 | choice;
  return key;
}

}  // namespace Ops::Base

namespace optiling {

size_t TilingDef::GetDataSize() const { return (size_ + 7) / 8 * 8; }

size_t TilingDef::AddRecord(TilingDef& record) {
  record.offsetInParent_ = AddField(8, record.GetDataSize() / 8);
  record.nextSibling_ = firstChild_;
  firstChild_ = &record;
  return record.offsetInParent_;
}

void TilingDef::Allocate() {
  Bind(new uint8_t[GetDataSize()]());
  owner_ = true;
}

void TilingDef::Bind(uint8_t* bytes) {
  bytes_ = bytes;
  for (TilingDef* child = firstChild_; child != nullptr; child = child->nextSibling_) {
    child->Bind(bytes + child->offsetInParent_);
  }
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) {
  std::memcpy(buffer, bytes_, std::min(GetDataSize(), capacity));
}

}  // namespace optiling
