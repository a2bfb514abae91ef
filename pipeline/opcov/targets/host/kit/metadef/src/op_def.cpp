// The declarations of operators that loaded libraries have added.
#include "register/op_def.h"

#include "acl/src/device.h"
#include "metadef/src/op_host.h"

namespace ops {
namespace {

using Declarations = std::map<std::string, OpDef>;

template <typename Item>
Item& FindOrAdd(std::deque<Item>& items, const char* name) {
  for (Item& item : items) {
    if (item.name == name) return item;
  }
  items.emplace_back().name = name;
  return items.back();
}

template <typename Owner, typename Field, typename Value>
Owner& Set(Owner* owner, Field& field, Value value) {
  field = std::move(value);
  return *owner;
}

}  // namespace

OpParamDef& OpParamDef::ParamType(Option value) { return Set(this, option, value); }
OpParamDef& OpParamDef::AutoContiguous() { return Set(this, autoContiguous, true); }
OpParamDef& OpParamDef::Scalar() { return Set(this, scalar, true); }
OpParamDef& OpParamDef::Version(uint32_t first) { return Set(this, version, first); }
OpParamDef& OpParamDef::ScalarList() { return Set(this, scalarList, true); }

OpParamDef& OpParamDef::DataType(std::vector<ge::DataType> values) {
  anyType = false;
  return Set(this, types, values);
}

OpParamDef& OpParamDef::Format(std::vector<ge::Format> values) {
  anyFormat = false;
  return Set(this, formats, values);
}

OpParamDef& OpParamDef::DataTypeList(std::vector<ge::DataType> values) {
  return Set(&DataType(values), anyType, true);
}

OpParamDef& OpParamDef::FormatList(std::vector<ge::Format> values) {
  return Set(&Format(values), anyFormat, true);
}

OpParamDef& OpParamDef::ValueDepend(Option value, DependScope) {
  return Set(this, valueDependent, value == REQUIRED || value == OPTIONAL);
}

OpParamDef& OpParamDef::Follow(const char* other, FollowType what) {
  if (what == FollowType::ALL || what == FollowType::DTYPE) typeFollows = other;
  if (what == FollowType::ALL || what == FollowType::FORMAT) formatFollows = other;
  return *this;
}

OpAttrDef& OpAttrDef::AttrType(Option option) { return Set(this, required, option != OPTIONAL); }
OpAttrDef& OpAttrDef::Version(uint32_t first) { return Set(this, version, first); }
OpAttrDef& OpAttrDef::Bool(bool fallback) { return Set(this, value, fallback); }
OpAttrDef& OpAttrDef::Int(int64_t fallback) { return Set(this, value, fallback); }
OpAttrDef& OpAttrDef::Float(float fallback) { return Set(this, value, fallback); }
OpAttrDef& OpAttrDef::String(const char* fallback) {
  return Set(this, value, std::string(fallback));
}
OpAttrDef& OpAttrDef::ListBool(std::vector<bool> fallback) { return Set(this, value, fallback); }
OpAttrDef& OpAttrDef::ListInt(std::vector<int64_t> fallback) { return Set(this, value, fallback); }
OpAttrDef& OpAttrDef::ListFloat(std::vector<float> fallback) { return Set(this, value, fallback); }
OpAttrDef& OpAttrDef::ListListInt(std::vector<std::vector<int64_t>> fallback) {
  return Set(this, value, fallback);
}

OpParamDef& Parameters::Input(const char* name) { return FindOrAdd(inputs, name); }
OpParamDef& Parameters::Output(const char* name) { return FindOrAdd(outputs, name); }

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) {
  return Set(this, configs[soc], config);
}

OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImplKernelRegistry::TilingKernelFunc function) {
  return Set(this, tiling, function);
}

OpAICoreDef& OpAICoreDef::SetCheckSupport(optiling::OP_CHECK_FUNC function) {
  return Set(this, checkSupport, function);
}

OpAICoreDef& OpAICoreDef::LaunchWithZeroEleOutputTensors(bool launches) {
  return Set(this, launchesWhenEmpty, launches);
}

OpDef::OpDef(const char* type) : opType(type) {}

OpAttrDef& OpDef::Attr(const char* name) { return FindOrAdd(attributes, name); }

OpDef& OpDef::FormatMatchMode(FormatCheckOption option) {
  return Set(this, strictFormats, option == FormatCheckOption::STRICT);
}

OpDef& OpDef::SetInferShape(gert::OpImplKernelRegistry::InferShapeKernelFunc function) {
  return Set(this, functions_.infer_shape, function);
}

OpDef& OpDef::SetInferShapeRange(gert::OpImplKernelRegistry::InferShapeRangeKernelFunc function) {
  return Set(this, functions_.infer_shape_range, function);
}

OpDef& OpDef::SetInferDataType(gert::OpImplKernelRegistry::InferDataTypeKernelFunc function) {
  return Set(this, functions_.infer_datatype, function);
}

bool OpDef::Register(bool kernelUsesCube) const {
  const gert::OpImplRegisterV2 registered = gert::OpImplRegisterV2(opType.c_str())
                                                .InferShape(functions_.infer_shape)
                                                .InferShapeRange(functions_.infer_shape_range)
                                                .InferDataType(functions_.infer_datatype)
                                                .Tiling(aiCore.tiling);
  const auto [entry, isFirst] = opcov::host::Immortal<Declarations>().emplace(opType, *this);
  if (isFirst) entry->second.usesCube = kernelUsesCube;
  return isFirst;
}

}  // namespace ops

const ops::OpDef* opcov::host::FindOpDef(const char* type) {
  const auto& declarations = Immortal<ops::Declarations>();
  const auto found = declarations.find(type);
  return found != declarations.end() ? &found->second : nullptr;
}
