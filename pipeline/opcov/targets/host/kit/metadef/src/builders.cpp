#include "base/context_builder/op_context_builder_base.h"
#include "opcov/log_sink.h"

namespace gert {
namespace {

using opcov::host::NodeStorage;

bool Given(bool given, const char* what) {
  if (!given) OPCOV_LOG(kError, "context builder", "a context needs %s", what);
  return given;
}

bool HasChip(const NodeStorage& storage) {
  return Given(storage.compileInfo != nullptr, "compile info") &&
         Given(storage.platform != nullptr, "platform info");
}

void DeclareAll(NodeStorage::Side& side, const std::vector<uint32_t>& tensorCounts) {
  side.declared.clear();
  for (uint32_t count : tensorCounts) side.Declare(count);
}

}  // namespace

#define OPCOV_BUILDER_METHOD  \
  template <typename Builder> \
  Builder& OpContextBuilderBase<Builder>::

OPCOV_BUILDER_METHOD OpType(const ge::AscendString& type) {
  storage_.type = type.GetString();
  return Self();
}

OPCOV_BUILDER_METHOD OpName(const ge::AscendString& name) {
  storage_.name = name.GetString();
  return Self();
}

OPCOV_BUILDER_METHOD IONum(size_t inputs, size_t outputs) {
  if (!storage_.inputs.declared.empty() || !storage_.outputs.declared.empty()) return Self();
  return IOInstanceNum(std::vector<uint32_t>(inputs, 1), std::vector<uint32_t>(outputs, 1));
}

OPCOV_BUILDER_METHOD IOInstanceNum(const std::vector<uint32_t>& inputs,
                                   const std::vector<uint32_t>& outputs) {
  DeclareAll(storage_.inputs, inputs);
  DeclareAll(storage_.outputs, outputs);
  return Self();
}

OPCOV_BUILDER_METHOD Append(const opcov::host::AttrValue& value) {
  storage_.AppendAttr(value);
  return Self();
}

OPCOV_BUILDER_METHOD AppendAttr(bool value) { return Append(value); }
OPCOV_BUILDER_METHOD AppendAttr(int64_t value) { return Append(value); }
OPCOV_BUILDER_METHOD AppendAttr(float value) { return Append(value); }
OPCOV_BUILDER_METHOD AppendAttr(const std::vector<bool>& value) { return Append(value); }
OPCOV_BUILDER_METHOD AppendAttr(const std::vector<int64_t>& value) { return Append(value); }
OPCOV_BUILDER_METHOD AppendAttr(const std::vector<float>& value) { return Append(value); }
OPCOV_BUILDER_METHOD AppendAttr(const std::vector<std::vector<int64_t>>& value) {
  return Append(value);
}
OPCOV_BUILDER_METHOD AppendAttr(const ge::AscendString& value) {
  return Append(std::string(value.GetString()));
}

OPCOV_BUILDER_METHOD AppendAttr(const std::vector<ge::AscendString>& value) {
  std::vector<std::string> texts;
  for (const ge::AscendString& text : value) texts.emplace_back(text.GetString());
  return Append(texts);
}

OPCOV_BUILDER_METHOD InputTensors(const std::vector<Tensor*>& tensors) {
  storage_.inputs.Assign(tensors);
  return Self();
}

OPCOV_BUILDER_METHOD InputTensorDesc(size_t index, ge::DataType type, ge::Format origin,
                                     ge::Format storage, const ExpandDimsType& rule) {
  storage_.inputs.Describe(index, {type, {origin, storage, rule}});
  return Self();
}

OPCOV_BUILDER_METHOD OutputTensorDesc(size_t index, ge::DataType type, ge::Format origin,
                                      ge::Format storage, const ExpandDimsType& rule) {
  storage_.outputs.Describe(index, {type, {origin, storage, rule}});
  return Self();
}

template <typename Builder>
bool OpContextBuilderBase<Builder>::IsComplete() const {
  return Given(!storage_.type.empty() && !storage_.name.empty(), "a type and a name") &&
         Given(!storage_.inputs.declared.empty(), "an input") &&
         Given(!storage_.outputs.declared.empty(), "an output");
}

template class OpContextBuilderBase<OpTilingContextBuilder>;
template class OpContextBuilderBase<OpTilingParseContextBuilder>;
template class OpContextBuilderBase<OpInferShapeContextBuilder>;
template class OpContextBuilderBase<OpInferShapeRangeContextBuilder>;
template class OpContextBuilderBase<OpInferDataTypeContextBuilder>;

OpTilingContextBuilder& OpTilingContextBuilder::OutputTensors(const std::vector<Tensor*>& tensors) {
  storage_.outputs.Assign(tensors);
  return *this;
}

OpTilingContextBuilder& OpTilingContextBuilder::CompileInfo(const void* info) {
  storage_.compileInfo = const_cast<void*>(info);
  return *this;
}

OpTilingContextBuilder& OpTilingContextBuilder::PlatformInfo(const void* platform) {
  storage_.platform = static_cast<fe::PlatFormInfos*>(const_cast<void*>(platform));
  return *this;
}

OpTilingContextBuilder& OpTilingContextBuilder::Deterministic(int32_t on) {
  if (on == 0 || on == 1) storage_.deterministic = on;
  return *this;
}

OpTilingContextBuilder& OpTilingContextBuilder::DeterministicLevel(int32_t level) {
  if (level >= 0 && level <= 3) storage_.deterministicLevel = level;
  return *this;
}

OpTilingContextBuilder& OpTilingContextBuilder::TilingData(const gert::TilingData* data) {
  storage_.result.data = const_cast<gert::TilingData*>(data);
  return *this;
}

OpTilingContextBuilder& OpTilingContextBuilder::TilingDataSize(size_t capacity) {
  storage_.ownTilingData = gert::TilingData::CreateCap(capacity);
  return TilingData(reinterpret_cast<gert::TilingData*>(storage_.ownTilingData.get()));
}

OpTilingContextBuilder& OpTilingContextBuilder::Workspace(const ContinuousVector* sizes) {
  storage_.result.workspaces = const_cast<ContinuousVector*>(sizes);
  return *this;
}

ContextHolder<TilingContext> OpTilingContextBuilder::Build() {
  if (!HasChip(storage_) || !IsComplete()) return {};
  return {storage_, &NodeStorage::ForTiling};
}

OpTilingParseContextBuilder& OpTilingParseContextBuilder::CompiledJson(const char* json) {
  storage_.json = json;
  return *this;
}

OpTilingParseContextBuilder& OpTilingParseContextBuilder::CompiledInfo(const void* info) {
  storage_.compileInfo = const_cast<void*>(info);
  return *this;
}

OpTilingParseContextBuilder& OpTilingParseContextBuilder::PlatformInfo(const void* platform) {
  storage_.platform = static_cast<fe::PlatFormInfos*>(const_cast<void*>(platform));
  return *this;
}

ContextHolder<TilingParseContext> OpTilingParseContextBuilder::Build() {
  if (!HasChip(storage_) || !IsComplete()) return {};
  return {storage_, &NodeStorage::ForParsing};
}

ContextHolder<InferShapeContext> OpInferShapeContextBuilder::Build() {
  if (!IsComplete()) return {};
  return {storage_, &NodeStorage::ForShapes};
}

OpInferShapeRangeContextBuilder& OpInferShapeRangeContextBuilder::InputTensorsRange(
    const std::vector<TensorRange*>& ranges) {
  storage_.inputRanges.clear();
  for (const TensorRange* range : ranges) {
    storage_.inputs.Describe(storage_.inputRanges.size(), *range->GetMin());
    storage_.inputRanges.push_back(*range);
  }
  return *this;
}

ContextHolder<InferShapeRangeContext> OpInferShapeRangeContextBuilder::Build() {
  if (!IsComplete()) return {};
  return {storage_, &NodeStorage::ForRanges};
}

OpInferDataTypeContextBuilder& OpInferDataTypeContextBuilder::OutputTensorDesc(
    size_t index, ge::Format origin, ge::Format storage, const ExpandDimsType& rule) {
  return OpContextBuilderBase::OutputTensorDesc(index, ge::DT_MAX, origin, storage, rule);
}

ContextHolder<InferDataTypeContext> OpInferDataTypeContextBuilder::Build() {
  if (!IsComplete()) return {};
  return {storage_, &NodeStorage::ForTypes};
}

}  // namespace gert
