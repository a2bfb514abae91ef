// How a library announces an operator's functions when it is loaded.
#pragma once

#include <unordered_set>

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"

using UINT32 = unsigned int;
#define VAR_UNUSED __attribute__((unused))

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

struct OpImplKernelRegistry {
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
  using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);
  using KernelFunc = ge::graphStatus (*)(KernelContext*);
  using GenSimplifiedKeyKernelFunc = ge::graphStatus (*)(TilingContext*, char*);

  struct OpImplFunctions {
    InferShapeKernelFunc infer_shape = nullptr;
    InferShapeRangeKernelFunc infer_shape_range = nullptr;
    InferDataTypeKernelFunc infer_datatype = nullptr;
    TilingKernelFunc tiling = nullptr;
    KernelFunc tiling_parse = nullptr;
    GenSimplifiedKeyKernelFunc gen_simplifiedkey = nullptr;
    void* (*compile_info_creator)() = nullptr;
  };
  using OpImplFunctionsV2 = OpImplFunctions;
};

class OpImplRegisterV2 : public OpImplKernelRegistry {
 public:
  explicit OpImplRegisterV2(const char* type);
  // Copying the finished description, as the IMPL_OP macros do, registers it.
  OpImplRegisterV2(const OpImplRegisterV2& description);
  ~OpImplRegisterV2();

  OpImplRegisterV2& InferShape(InferShapeKernelFunc function);
  OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc function);
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function);
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();
  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t maxDataSize = 2048);
  OpImplRegisterV2& GenSimplifiedKey(GenSimplifiedKeyKernelFunc function);
  template <typename Info>
  OpImplRegisterV2& TilingParse(TilingParseFunc function) {
    return Parse(reinterpret_cast<KernelFunc>(function), NewInfo<Info>);
  }
  template <typename Info>
  OpImplRegisterV2& TilingParse(KernelFunc function) {
    return Parse(function, NewInfo<Info>);
  }

  // These tell the graph engine what to copy to the host. An aclnn call passes what it has.
  using Indices = std::initializer_list<int32_t>;
  OpImplRegisterV2& InputsDataDependency(Indices);
  OpImplRegisterV2& TilingInputsDataDependency(Indices,
                                               std::initializer_list<TilingPlacement> = {});
  OpImplRegisterV2& HostInputs(Indices);
  OpImplRegisterV2& OutputShapeDependOnCompute(Indices);
  OpImplRegisterV2& NullableOutputs(Indices);
  // Only the graph engine appends these to a node's attributes.
  template <typename... Default>
  OpImplRegisterV2& PrivateAttr(const char*, const Default&...) {
    return *this;
  }

 private:
  template <typename Info>
  static void* NewInfo() {
    return new Info();
  }
  OpImplRegisterV2& Parse(KernelFunc function, void* (*newInfo)());

  const char* type_;
  OpImplFunctions functions_;
};

}  // namespace gert

#define OPCOV_JOIN(prefix, number) prefix##number
#define OPCOV_NUMBERED(prefix, number) OPCOV_JOIN(prefix, number)
#define IMPL_OP(type)                                                         \
  static gert::OpImplRegisterV2 OPCOV_NUMBERED(opcovFunctions, __COUNTER__) = \
      gert::OpImplRegisterV2(#type)
#define IMPL_OP_INFERSHAPE(type) \
  static gert::OpImplRegisterV2 opcovInferenceOf##type = gert::OpImplRegisterV2(#type)
#define IMPL_OP_OPTILING(type) \
  static gert::OpImplRegisterV2 opcovTilingOf##type = gert::OpImplRegisterV2(#type)
