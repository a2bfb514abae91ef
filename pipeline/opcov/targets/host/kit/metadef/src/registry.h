#pragma once

#include <mutex>
#include <set>

#include "register/op_impl_registry.h"

namespace opcov::host {

struct RegisteredOperator {
  gert::OpImplKernelRegistry::OpImplFunctions functions;
  // The inputs whose values shape inference or tiling reads.
  std::set<int32_t> valueInputs;
  // What the parse function made of the chip, before the first tiling.
  std::once_flag parsed;
  ge::graphStatus parseStatus = ge::GRAPH_SUCCESS;
  void* compileInfo = nullptr;
};

RegisteredOperator* FindOperator(const std::string& type);

}  // namespace opcov::host
