// The memory behind a context, whether a launch or a unit test's builder fills it.
#pragma once

#include <variant>

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "opcov/attr_value.h"

namespace opcov::host {

struct NodeStorage {
  // One side of the node: its inputs or its outputs.
  struct Side {
    void Declare(size_t tensorCount);
    void Describe(size_t index, const gert::CompileTimeTensorDesc& desc);
    void Assign(const std::vector<gert::Tensor*>& given);

    std::vector<gert::AnchorInstanceInfo> declared;
    std::vector<gert::CompileTimeTensorDesc> descs;
    std::vector<const gert::Tensor*> tensors;
  };

  void AppendAttr(const AttrValue& value);

  // Each context is valid until the storage changes.
  gert::TilingContext* ForTiling();
  gert::TilingParseContext* ForParsing();
  gert::InferShapeContext* ForShapes();
  gert::InferShapeRangeContext* ForRanges();
  gert::InferDataTypeContext* ForTypes();

  std::string type, name, json;
  Side inputs, outputs;
  gert::RuntimeAttrs attrs;
  fe::PlatFormInfos* platform = nullptr;
  void* compileInfo = nullptr;
  int32_t deterministic = 0;
  int32_t deterministicLevel = 0;
  gert::TilingResult result;
  std::shared_ptr<uint8_t[]> ownTilingData;
  std::vector<gert::Shape> outputShapes;
  std::vector<ge::DataType> outputTypes;
  std::vector<gert::TensorRange> inputRanges;

  gert::ComputeNodeInfo node;

 private:
  gert::KernelContext Common(bool withOutputs);

  std::vector<AsyncAnyValue> slots_;
  std::vector<gert::Range<gert::Shape>> shapeRanges_;
  std::variant<gert::TilingContext, gert::TilingParseContext, gert::InferShapeContext,
               gert::InferShapeRangeContext, gert::InferDataTypeContext>
      context_;
};

}  // namespace opcov::host
