// The functions of every operator that a loaded library has announced.
#include "metadef/src/registry.h"

#include <dlfcn.h>

#include "acl/src/device.h"
#include "base/registry/op_impl_space_registry_v2.h"

namespace opcov::host {
namespace {

// Filled while libraries load, and only read afterwards.
using Registry = std::map<std::string, RegisteredOperator>;

template <typename Function>
void KeepFirst(Function& kept, Function offered) {
  if (kept == nullptr) kept = offered;
}

ge::graphStatus CopyFirstInputType(gert::InferDataTypeContext* context) {
  for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
    context->SetOutputDataType(index, context->GetInputDataType(0));
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace

RegisteredOperator* FindOperator(const std::string& type) {
  Registry& registry = Immortal<Registry>();
  const auto found = registry.find(type);
  return found != registry.end() ? &found->second : nullptr;
}

}  // namespace opcov::host

namespace gert {

OpImplRegisterV2::OpImplRegisterV2(const char* type) : type_(type) {}

// The vendor loaded first wins.
OpImplRegisterV2::OpImplRegisterV2(const OpImplRegisterV2& description) : type_(description.type_) {
  using namespace opcov::host;
  const OpImplFunctions& offered = description.functions_;
  OpImplFunctions& kept = Immortal<Registry>()[type_].functions;
  KeepFirst(kept.infer_shape, offered.infer_shape);
  KeepFirst(kept.infer_shape_range, offered.infer_shape_range);
  KeepFirst(kept.infer_datatype, offered.infer_datatype);
  KeepFirst(kept.tiling, offered.tiling);
  KeepFirst(kept.tiling_parse, offered.tiling_parse);
  KeepFirst(kept.gen_simplifiedkey, offered.gen_simplifiedkey);
  KeepFirst(kept.compile_info_creator, offered.compile_info_creator);
}

OpImplRegisterV2::~OpImplRegisterV2() = default;

OpImplRegisterV2& OpImplRegisterV2::InferShape(InferShapeKernelFunc function) {
  functions_.infer_shape = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferShapeRange(InferShapeRangeKernelFunc function) {
  functions_.infer_shape_range = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferDataType(InferDataTypeKernelFunc function) {
  functions_.infer_datatype = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferOutDataTypeSameWithFirstInput() {
  return InferDataType(opcov::host::CopyFirstInputType);
}

OpImplRegisterV2& OpImplRegisterV2::Tiling(TilingKernelFunc function, size_t) {
  functions_.tiling = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::GenSimplifiedKey(GenSimplifiedKeyKernelFunc function) {
  functions_.gen_simplifiedkey = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::Parse(KernelFunc function, void* (*newInfo)()) {
  functions_.tiling_parse = function;
  functions_.compile_info_creator = newInfo;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InputsDataDependency(Indices inputs) {
  using namespace opcov::host;
  Immortal<Registry>()[type_].valueInputs.insert(inputs);
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::HostInputs(Indices) { return *this; }
OpImplRegisterV2& OpImplRegisterV2::OutputShapeDependOnCompute(Indices) { return *this; }
OpImplRegisterV2& OpImplRegisterV2::NullableOutputs(Indices) { return *this; }
OpImplRegisterV2& OpImplRegisterV2::TilingInputsDataDependency(
    Indices inputs, std::initializer_list<TilingPlacement>) {
  return InputsDataDependency(inputs);
}

ge::graphStatus OpImplSpaceRegistryV2::AddSoToRegistry(const OppSoDesc& libraries) {
  for (const ge::AscendString& path : libraries.paths) {
    if (dlopen(path.GetString(), RTLD_NOW | RTLD_GLOBAL) == nullptr) {
      // Without the library every case would crash, far from the cause.
      opcov::host::Stop("cannot load the operators under test: %s", dlerror());
    }
  }
  return ge::GRAPH_SUCCESS;
}

const OpImplKernelRegistry::OpImplFunctionsV2* OpImplSpaceRegistryV2::GetOpImpl(
    const char* type) const {
  const auto* found = opcov::host::FindOperator(type);
  return found != nullptr ? &found->functions : nullptr;
}

DefaultOpImplSpaceRegistryV2& DefaultOpImplSpaceRegistryV2::GetInstance() {
  return opcov::host::Immortal<DefaultOpImplSpaceRegistryV2>();
}

}  // namespace gert
