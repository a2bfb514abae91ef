// An operator's declaration: its inputs, outputs, attributes and chips.
#pragma once

#include <deque>

#include "graph/operator.h"
#include "opcov/attr_value.h"
#include "register/op_impl_registry.h"

// A setting that only kernel compilation or the graph engine reads.
#define OPCOV_UNREAD(Class, Setting) \
  template <typename... Values>      \
  Class& Setting(const Values&...) { \
    return *this;                    \
  }

#define FUNC_CHECK_SUPPORTED "check_supported"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);

// Offers a support check to the graph engine.
struct OpCheckFuncHelper {
  OpCheckFuncHelper(const char* /*kind*/, const char* /*type*/, OP_CHECK_FUNC) {}
};

}  // namespace optiling

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};

struct ScalarVar {
  template <typename Number>
  ScalarVar(ScalarType, Number number) : value(number) {}

  long double value;
};

struct OpParamDef {
  OpParamDef& ParamType(Option value);
  // The nth entries of all the parameters' lists make one supported combination.
  OpParamDef& DataType(std::vector<ge::DataType> values);
  OpParamDef& Format(std::vector<ge::Format> values);
  // Each entry goes with every combination of the other parameters.
  OpParamDef& DataTypeList(std::vector<ge::DataType> values);
  OpParamDef& FormatList(std::vector<ge::Format> values);
  OpParamDef& ValueDepend(Option value, DependScope scope = DependScope::ALL);
  OpParamDef& Follow(const char* other, FollowType what = FollowType::ALL);
  OpParamDef& AutoContiguous();
  OpParamDef& Scalar();
  OpParamDef& ScalarList();
  // Generated APIs of an earlier version lack the parameter.
  OpParamDef& Version(uint32_t first);
  // An output is filled before its kernel starts: with one value, or with one for each of its
  // types.
  OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
  OpParamDef& InitValue(const ScalarVar& value) { return InitValue(std::vector{value}); }
  OpParamDef& InitValue(const std::vector<ScalarVar>& values) {
    initialValues = values;
    return *this;
  }
  OpParamDef& OutputShapeDependOnCompute() {
    shapeFromKernel = true;
    return *this;
  }

  OpParamDef& UnknownShapeFormat(std::vector<ge::Format>) { return *this; }
  OpParamDef& DataTypeForBinQuery(std::vector<ge::DataType>) { return *this; }
  OpParamDef& FormatForBinQuery(std::vector<ge::Format>) { return *this; }
  OPCOV_UNREAD(OpParamDef, IgnoreContiguous)
  OPCOV_UNREAD(OpParamDef, To)
  OPCOV_UNREAD(OpParamDef, Comment)

  std::string name;
  Option option = REQUIRED;
  std::vector<ge::DataType> types;
  std::vector<ge::Format> formats;
  bool anyType = false;
  bool anyFormat = false;
  bool valueDependent = false;
  bool autoContiguous = false;
  bool scalar = false;
  bool scalarList = false;
  bool shapeFromKernel = false;
  std::vector<ScalarVar> initialValues;
  uint32_t version = 0;
  // The inputs whose element type and whose format this one has, if any.
  std::string typeFollows, formatFollows;
};

struct OpAttrDef {
  OpAttrDef& AttrType(Option value);
  OpAttrDef& Bool(bool fallback = false);
  OpAttrDef& Int(int64_t fallback = 0);
  OpAttrDef& Float(float fallback = 0);
  OpAttrDef& String(const char* fallback = "");
  OpAttrDef& ListBool(std::vector<bool> fallback = {});
  OpAttrDef& ListInt(std::vector<int64_t> fallback = {});
  OpAttrDef& ListFloat(std::vector<float> fallback = {});
  OpAttrDef& ListListInt(std::vector<std::vector<int64_t>> fallback = {});
  OpAttrDef& Version(uint32_t first);
  OPCOV_UNREAD(OpAttrDef, Comment)

  std::string name;
  bool required = true;
  uint32_t version = 0;
  // The default, whose alternative is the attribute's type.
  opcov::host::AttrValue value;
};

struct Parameters {
  // Each finds the parameter, or adds it at the end.
  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);

  std::deque<OpParamDef> inputs, outputs;
};

// Its parameters replace those of the same name on one chip.
struct OpAICoreConfig : Parameters {
  OpAICoreConfig(const char* /*soc*/ = nullptr) {}

  OPCOV_UNREAD(OpAICoreConfig, DynamicCompileStaticFlag)
  OPCOV_UNREAD(OpAICoreConfig, DynamicFormatFlag)
  OPCOV_UNREAD(OpAICoreConfig, DynamicRankSupportFlag)
  OPCOV_UNREAD(OpAICoreConfig, DynamicShapeSupportFlag)
  OPCOV_UNREAD(OpAICoreConfig, NeedCheckSupportFlag)
  OPCOV_UNREAD(OpAICoreConfig, PrecisionReduceFlag)

  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    extended[key] = value;
    return *this;
  }

  std::map<std::string, std::string> extended;
};

struct OpAICoreDef {
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {});
  OpAICoreDef& SetTiling(gert::OpImplKernelRegistry::TilingKernelFunc function);
  OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC function);
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches);
  optiling::OP_CHECK_FUNC GetCheckSupport() const { return checkSupport; }
  OPCOV_UNREAD(OpAICoreDef, SetOpSelectFormat)
  OPCOV_UNREAD(OpAICoreDef, SetOpSupportInfo)
  OPCOV_UNREAD(OpAICoreDef, SetOpSpecInfo)
  OPCOV_UNREAD(OpAICoreDef, SetParamGeneralize)

  std::map<std::string, OpAICoreConfig> configs;
  gert::OpImplKernelRegistry::TilingKernelFunc tiling = nullptr;
  optiling::OP_CHECK_FUNC checkSupport = nullptr;
  bool launchesWhenEmpty = false;
};

struct OpAICPUDef {
  OPCOV_UNREAD(OpAICPUDef, Engine)
  OPCOV_UNREAD(OpAICPUDef, FlagPartial)
  OPCOV_UNREAD(OpAICPUDef, FlagAsync)
  OPCOV_UNREAD(OpAICPUDef, ComputeCost)
  OPCOV_UNREAD(OpAICPUDef, OpKernelLib)
  OPCOV_UNREAD(OpAICPUDef, KernelSo)
  OPCOV_UNREAD(OpAICPUDef, FunctionName)
  OPCOV_UNREAD(OpAICPUDef, UserDefined)
  OPCOV_UNREAD(OpAICPUDef, ExtendCfgInfo)
};

class OpDef : public Parameters {
 public:
  explicit OpDef(const char* type);

  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return aiCore; }
  OpAICPUDef& AICPU() { return aiCpu_; }
  OpAICPUDef& HostCPU() { return aiCpu_; }
  OpDef& SetInferShape(gert::OpImplKernelRegistry::InferShapeKernelFunc function);
  OpDef& SetInferShapeRange(gert::OpImplKernelRegistry::InferShapeRangeKernelFunc function);
  OpDef& SetInferDataType(gert::OpImplKernelRegistry::InferDataTypeKernelFunc function);
  OpDef& FormatMatchMode(FormatCheckOption option);
  OPCOV_UNREAD(OpDef, Comment)
  OPCOV_UNREAD(OpDef, EnableFallBack)

  // Registers the declaration and the functions that it names. The first of a type stays.
  bool Register(bool kernelUsesCube) const;

  std::string opType;
  std::deque<OpAttrDef> attributes;
  OpAICoreDef aiCore;
  bool strictFormats = false;
  bool usesCube = false;

 private:
  OpAICPUDef aiCpu_;
  gert::OpImplKernelRegistry::OpImplFunctions functions_;
};

}  // namespace ops

#undef OPCOV_UNREAD

// The toolkit learns this from the compiled kernel, and the build from the kernel's source.
#ifndef OPCOV_KERNEL_USES_CUBE
#define OPCOV_KERNEL_USES_CUBE false
#endif

#define OP_ADD(Type, ...)                                  \
  [[maybe_unused]] static const bool opcovDeclared##Type = \
      Type(#Type).Register(OPCOV_KERNEL_USES_CUBE)
