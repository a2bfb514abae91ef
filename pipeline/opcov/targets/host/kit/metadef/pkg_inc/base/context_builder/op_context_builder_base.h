// The builders with which unit tests, and a few operators, make contexts of their own.
#pragma once

#include "opcov/node_storage.h"

namespace gert {

template <typename Context>
class ContextHolder {
 public:
  ContextHolder() = default;
  ContextHolder(const opcov::host::NodeStorage& storage,
                Context* (opcov::host::NodeStorage::*make)())
      : storage_(std::make_unique<opcov::host::NodeStorage>(storage)),
        context_((*storage_.*make)()) {}

  // Null when the builder lacked something that the context needs.
  Context* GetContext() { return context_; }

 private:
  std::unique_ptr<opcov::host::NodeStorage> storage_;
  Context* context_ = nullptr;
};

template <typename Builder>
class OpContextBuilderBase {
 public:
  virtual ~OpContextBuilderBase() = default;

  Builder& OpType(const ge::AscendString& type);
  Builder& OpName(const ge::AscendString& name);
  // Declares inputs and outputs of one tensor each, unless some are declared already.
  Builder& IONum(size_t inputs, size_t outputs);
  Builder& IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs);

  Builder& AppendAttr(bool value);
  Builder& AppendAttr(int64_t value);
  Builder& AppendAttr(float value);
  Builder& AppendAttr(const ge::AscendString& value);
  Builder& AppendAttr(const std::vector<bool>& value);
  Builder& AppendAttr(const std::vector<int64_t>& value);
  Builder& AppendAttr(const std::vector<float>& value);
  Builder& AppendAttr(const std::vector<ge::AscendString>& value);
  Builder& AppendAttr(const std::vector<std::vector<int64_t>>& value);

  Builder& InputTensors(const std::vector<Tensor*>& tensors);
  Builder& InputTensorDesc(size_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                           const ExpandDimsType& = {});
  Builder& OutputTensorDesc(size_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                            const ExpandDimsType& = {});

 protected:
  Builder& Self() { return static_cast<Builder&>(*this); }
  Builder& Append(const opcov::host::AttrValue& value);
  bool IsComplete() const;

  opcov::host::NodeStorage storage_;
};

struct OpTilingContextBuilder : OpContextBuilderBase<OpTilingContextBuilder> {
  OpTilingContextBuilder& OutputTensors(const std::vector<Tensor*>& tensors);
  OpTilingContextBuilder& CompileInfo(const void* info);
  OpTilingContextBuilder& PlatformInfo(const void* platform);
  OpTilingContextBuilder& Deterministic(int32_t on);
  OpTilingContextBuilder& DeterministicLevel(int32_t level);
  OpTilingContextBuilder& TilingData(const gert::TilingData* data);
  OpTilingContextBuilder& TilingDataSize(size_t capacity);
  OpTilingContextBuilder& Workspace(const ContinuousVector* sizes);
  ContextHolder<TilingContext> Build();
};

struct OpTilingParseContextBuilder : OpContextBuilderBase<OpTilingParseContextBuilder> {
  OpTilingParseContextBuilder& CompiledJson(const char* json);
  OpTilingParseContextBuilder& CompiledInfo(const void* info);
  OpTilingParseContextBuilder& PlatformInfo(const void* platform);
  ContextHolder<TilingParseContext> Build();
};

struct OpInferShapeContextBuilder : OpContextBuilderBase<OpInferShapeContextBuilder> {
  ContextHolder<InferShapeContext> Build();
};

struct OpInferShapeRangeContextBuilder : OpContextBuilderBase<OpInferShapeRangeContextBuilder> {
  OpInferShapeRangeContextBuilder& InputTensorsRange(const std::vector<TensorRange*>& ranges);
  ContextHolder<InferShapeRangeContext> Build();
};

struct OpInferDataTypeContextBuilder : OpContextBuilderBase<OpInferDataTypeContextBuilder> {
  OpInferDataTypeContextBuilder& OutputTensorDesc(size_t index, ge::Format origin,
                                                  ge::Format storage, const ExpandDimsType& = {});
  ContextHolder<InferDataTypeContext> Build();
};

}  // namespace gert
