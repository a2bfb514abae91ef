// How a tiling library announces its functions when it is loaded.
#pragma once

#include "exe_graph/runtime/tiling_context.h"

namespace gert {

class OpImplRegister {
 public:
  using TilingFunction = ge::graphStatus (*)(TilingContext*);
  using ParseFunction = ge::graphStatus (*)(TilingParseContext*);
  using InfoFactory = void* (*)();

  explicit OpImplRegister(const char* type);
  // Copying the finished description, as IMPL_OP_OPTILING does, registers it.
  OpImplRegister(const OpImplRegister& description);
  ~OpImplRegister();

  OpImplRegister& Tiling(TilingFunction function);
  OpImplRegister& TilingInputsDataDependency(std::initializer_list<int32_t> inputs);
  template <typename Info>
  OpImplRegister& TilingParse(ParseFunction function) {
    return Parse(function, NewInfo<Info>);
  }

 private:
  template <typename Info>
  static void* NewInfo() {
    return new Info();
  }
  OpImplRegister& Parse(ParseFunction function, InfoFactory factory);

  const char* type_;
  TilingFunction tiling_ = nullptr;
  ParseFunction parse_ = nullptr;
  InfoFactory newInfo_ = nullptr;
};

}  // namespace gert

#define IMPL_OP_OPTILING(type) \
  static gert::OpImplRegister opcovTilingOf##type = gert::OpImplRegister(#type)
