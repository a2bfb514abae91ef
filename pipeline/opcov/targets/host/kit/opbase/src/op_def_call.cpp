// What follows from an OpDef: which launches have a kernel, and the API that is generated from it.
#include "opcov/op_def_call.h"

#include <string_view>

#include "acl/src/device.h"
#include "aclnn_kernels/primitives.h"
#include "opbase/src/experiments.h"
#include "opbase/src/node.h"
#include "opbase/src/plan.h"
#include "opdev/format_utils.h"
#include "register/op_def.h"

namespace opcov::host {
namespace {

using op::OpArgType;
using Declared = std::deque<ops::OpParamDef>;

// Null when the OpDef has no kernels for the current chip. Early releases call the 950 "910_95".
const ops::OpAICoreConfig* ConfigOf(const ops::OpDef& def) {
  const auto& configs = def.aiCore.configs;
  const std::string_view soc = CurrentChip().soc;
  const auto config = std::find_if(configs.begin(), configs.end(), [&](const auto& entry) {
    return entry.first == soc || (entry.first == "ascend910_95" && soc == "ascend950");
  });
  return config != configs.end() ? &config->second : nullptr;
}

// A parameter as the current chip declares it.
const ops::OpParamDef& OnThisChip(const ops::OpDef& def, Declared ops::Parameters::* side,
                                  size_t index) {
  const ops::OpParamDef& general = (def.*side)[index];
  const ops::OpAICoreConfig* config = ConfigOf(def);
  if (config == nullptr) return general;
  for (const ops::OpParamDef& special : config->*side) {
    if (special.name == general.name && !special.types.empty()) return special;
  }
  return general;
}

// Calls `visit` with each declared parameter and its operands, until it returns false.
template <typename Visitor>
bool AllParameters(const ops::OpDef& def, const Launch& launch, Visitor visit) {
  for (size_t i = 0; i < std::min(def.inputs.size(), launch.inputs.size()); ++i) {
    if (!visit(OnThisChip(def, &ops::Parameters::inputs, i), launch.inputs[i].tensors))
      return false;
  }
  for (size_t i = 0; i < std::min(def.outputs.size(), launch.outputs.size()); ++i) {
    if (!visit(OnThisChip(def, &ops::Parameters::outputs, i), launch.outputs[i].tensors))
      return false;
  }
  return true;
}

bool Lists(const ops::OpParamDef& parameter, op::DataType type) {
  const auto& types = parameter.types;
  return types.empty() || std::count(types.begin(), types.end(), type) > 0;
}

// Unless the OpDef asks for strict matching, the formats that only name the axes count as ND.
op::Format AsMatched(const ops::OpDef& def, op::Format format) {
  constexpr op::Format kLikeNd[] = {ge::FORMAT_NCL, ge::FORMAT_NCHW, ge::FORMAT_NHWC,
                                    ge::FORMAT_NCDHW, ge::FORMAT_DHWCN};
  const bool likeNd = std::count(std::begin(kLikeNd), std::end(kLikeNd), format) > 0;
  return likeNd && !def.strictFormats ? ge::FORMAT_ND : format;
}

// The input that `name` refers to in a Follow, or else the parameter itself.
const ops::OpParamDef& Followed(const ops::OpDef& def, const ops::OpParamDef& parameter,
                                const std::string& name) {
  for (size_t i = 0; !name.empty() && i < def.inputs.size(); ++i) {
    if (def.inputs[i].name == name) return OnThisChip(def, &ops::Parameters::inputs, i);
  }
  return parameter;
}

// Whether one combination of a parameter's list has an entry that matches.
template <typename Value, typename Predicate>
bool ColumnHas(const std::vector<Value>& values, bool anyColumn, size_t column, Predicate matches) {
  if (!anyColumn && column < values.size()) return matches(values[column]);
  return values.empty() || std::any_of(values.begin(), values.end(), matches);
}

// The toolkit picks a kernel by the required tensors and the first of each list.
bool HasCombination(const ops::OpDef& def, const Launch& launch) {
  size_t columns = 1;
  AllParameters(def, launch, [&](const ops::OpParamDef& parameter, const auto&) {
    columns = std::max({columns, parameter.types.size(), parameter.formats.size()});
    return true;
  });
  for (size_t column = 0; column < columns; ++column) {
    const auto fits = [&](const ops::OpParamDef& parameter, const std::vector<Operand>& operands) {
      if (operands.empty() || parameter.option == ops::OPTIONAL) return true;
      const gert::Tensor& tensor = operands[0].tensor;
      const auto isType = [&](op::DataType type) { return type == tensor.GetDataType(); };
      const auto isFormat = [&](op::Format format) {
        return AsMatched(def, format) == op::GetPrimaryFormat(tensor.GetStorageFormat());
      };
      const ops::OpParamDef& typed = Followed(def, parameter, parameter.typeFollows);
      const ops::OpParamDef& formatted = Followed(def, parameter, parameter.formatFollows);
      return ColumnHas(typed.types, typed.anyType, column, isType) &&
             (operands[0].IsOnHost() ||
              ColumnHas(formatted.formats, formatted.anyFormat, column, isFormat));
    };
    if (AllParameters(def, launch, fits)) return true;
  }
  return false;
}

// Tiling sees the shape of the view, one format, and no address for an empty array.
void DescribeAsGenerated(const ops::OpDef& def, Operand& operand) {
  gert::Tensor& tensor = operand.tensor;
  tensor.MutableOriginShape() = tensor.MutableStorageShape() = operand.layout.shape;
  tensor.SetStorageFormat(AsMatched(def, tensor.GetStorageFormat()));
  tensor.SetOriginFormat(tensor.GetStorageFormat());
  if (operand.IsOnHost() && tensor.GetShapeSize() == 0)
    tensor.MutableTensorData().SetAddr(nullptr, nullptr);
}

const aclTensor* ScalarListAsTensor(const aclScalarList& list, op::DataType type,
                                    aclOpExecutor* executor) {
  aclTensor* tensor = executor->AllocHostTensor({static_cast<int64_t>(list.Size())}, type);
  for (uint64_t i = 0; tensor != nullptr && i < list.Size(); ++i) {
    const aclTensor* element =
        list[i] != nullptr ? executor->ConvertToTensor(list[i], type) : nullptr;
    if (element == nullptr) return nullptr;
    std::memcpy(static_cast<char*>(tensor->GetData()) + i * op::TypeSize(type), element->GetData(),
                op::TypeSize(type));
  }
  return tensor;
}

// Null when the values cannot be converted.
const aclTensor* ValuesAsTensor(const op::OpArg& input, const ops::OpParamDef& parameter,
                                aclOpExecutor* executor) {
  const auto typeFor = [&](op::DataType given) {
    return Lists(parameter, given) ? given : parameter.types[0];
  };
  const void* values = input->pointer;
  if (input.type == OpArgType::OPARG_INT_LIST)
    return executor->ConvertToTensor(static_cast<const aclIntArray*>(values),
                                     typeFor(ge::DT_INT64));
  if (input.type == OpArgType::OPARG_FLOAT_LIST)
    return executor->ConvertToTensor(static_cast<const aclFloatArray*>(values),
                                     typeFor(ge::DT_FLOAT));
  if (input.type == OpArgType::OPARG_BOOL_LIST)
    return executor->ConvertToTensor(static_cast<const aclBoolArray*>(values),
                                     typeFor(ge::DT_BOOL));
  if (input.type == OpArgType::OPARG_ACLSCALAR) {
    const auto* scalar = static_cast<const aclScalar*>(values);
    return executor->ConvertToTensor(scalar, typeFor(scalar->GetDataType()));
  }
  const auto& list = *static_cast<const aclScalarList*>(values);
  return ScalarListAsTensor(
      list, typeFor(list.Size() > 0 && list[0] != nullptr ? list[0]->GetDataType() : ge::DT_FLOAT),
      executor);
}

bool IsOutput(const op::OpArg& input, const op::OpArgList& outputs) {
  return std::any_of(outputs.begin(), outputs.end(),
                     [&](const op::OpArg& output) { return output->pointer == input->pointer; });
}

// Kernels take tensors only.
bool Prepare(op::OpArg& argument, const ops::OpParamDef& parameter, bool mayCopy,
             aclOpExecutor* executor) {
  const auto viewed = [&](const aclTensor* tensor) {
    const bool copies =
        mayCopy && tensor != nullptr && !op::IsPrivateFormat(tensor->GetStorageFormat());
    return copies ? l0op::Contiguous(tensor, executor) : tensor;
  };
  if (argument->pointer == nullptr) {
    argument = nullptr;
    return true;
  }
  if (argument.type == OpArgType::OPARG_ACLTENSOR_LIST) {
    const auto& list = *static_cast<const aclTensorList*>(argument->pointer);
    std::vector<const aclTensor*> members;
    for (uint64_t i = 0; i < list.Size(); ++i) members.push_back(viewed(list[i]));
    argument = executor->AllocTensorList(members.data(), members.size());
  } else if (argument.type == OpArgType::OPARG_ACLTENSOR) {
    argument = viewed(static_cast<const aclTensor*>(argument->pointer));
  } else {
    argument = ValuesAsTensor(argument, parameter, executor);
  }
  return argument->pointer != nullptr;
}

op::OpArg DefaultOf(const ops::OpParamDef&, aclOpExecutor*) { return nullptr; }

op::OpArg DefaultOf(const ops::OpAttrDef& attribute, aclOpExecutor* executor) {
  const AttrValue& value = attribute.value;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* integer = std::get_if<int64_t>(&value)) return *integer;
  if (const auto* real = std::get_if<float>(&value)) return *real;
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* integers = std::get_if<std::vector<int64_t>>(&value))
    return executor->AllocIntArray(integers->data(), integers->size());
  if (const auto* reals = std::get_if<std::vector<float>>(&value))
    return executor->AllocFloatArray(reals->data(), reals->size());
  const auto& flags = std::get<std::vector<bool>>(value);
  const auto unpacked = std::make_unique<bool[]>(flags.size());
  std::copy(flags.begin(), flags.end(), unpacked.get());
  return executor->AllocBoolArray(unpacked.get(), flags.size());
}

// Puts in the defaults of what only later versions of the API take.
template <typename Parameters>
void AddLater(const Parameters& parameters, uint32_t version, op::OpArgList& arguments,
              aclOpExecutor* executor) {
  for (size_t i = 0; i < parameters.size() && i <= arguments.size(); ++i) {
    if (parameters[i].version > version)
      arguments.insert(arguments.begin() + i, DefaultOf(parameters[i], executor));
  }
}

aclnnStatus CheckPresent(const Declared& parameters, const op::OpArgList& arguments) {
  if (parameters.size() != arguments.size())
    return ReportGap("a generated API that fits its OpDef");
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (arguments[i]->pointer != nullptr || parameters[i].option == ops::OPTIONAL) continue;
    return Fail(ACLNN_ERR_PARAM_NULLPTR, "%s is null", parameters[i].name.c_str());
  }
  return ACLNN_SUCCESS;
}

// The API takes a double for a float, and null for an optional list.
aclnnStatus PrepareAttributes(const ops::OpDef& def, op::OpArgList& attributes) {
  for (size_t i = 0; i < std::min(attributes.size(), def.attributes.size()); ++i) {
    op::OpArg& attribute = attributes[i];
    if (attribute.type == OpArgType::OPARG_DOUBLE) attribute.type = OpArgType::OPARG_FLOAT;
    const bool isList = attribute.type >= OpArgType::OPARG_INT_LIST;
    if (isList && attribute->pointer == nullptr && def.attributes[i].required) {
      return Fail(ACLNN_ERR_PARAM_NULLPTR, "%s is null", def.attributes[i].name.c_str());
    }
  }
  return ACLNN_SUCCESS;
}

}  // namespace

bool HasKernelFor(const Launch& launch) {
  const ops::OpDef* def = FindOpDef(launch.type);
  // On the other chips the toolkit's own kernels run, and nothing here describes them.
  if (def == nullptr || ConfigOf(*def) == nullptr) return true;
  return AllParameters(*def, launch, [&](const ops::OpParamDef& parameter, const auto& operands) {
    if (operands.empty() && parameter.option == ops::REQUIRED) {
      Fail(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "%s has no kernel whose %s is null", launch.type,
           parameter.name.c_str());
      return false;
    }
    // Some operators are built for more dtypes than they declare, so this is no reason to refuse.
    // But whatever goes wrong in tiling now, the toolkit may well have refused first.
    if (!operands.empty() && !Lists(parameter, operands[0].layout.type))
      NoteGap(std::string("the list of the kernels of ") + launch.type);
    return true;
  });
}

aclnnStatus PlanFromOpDef(const char* api, const char* type, uint32_t version,
                          op::OpArgContext* arguments, uint64_t* workspaceSize,
                          aclOpExecutor** executor) {
  if (CheckResultPointers(api, executor, workspaceSize) != ACLNN_SUCCESS)
    return ACLNN_ERR_PARAM_NULLPTR;
  PlanningScope scope(api);
  UniqueExecutor plan(api);
  if (plan.get() == nullptr) return ACLNN_ERR_INNER_CREATE_EXECUTOR;
  const ops::OpDef* def = FindOpDef(type);
  if (def == nullptr) return ReportGap(std::string("the OpDef of ") + type);
  auto [inputs, outputs, attributes] =
      std::tie(arguments->lists[op::OP_INPUT_ARG], arguments->lists[op::OP_OUTPUT_ARG],
               arguments->lists[op::OP_ATTR_ARG]);
  AddLater(def->inputs, version, inputs, plan.get());
  AddLater(def->outputs, version, outputs, plan.get());
  AddLater(def->attributes, version, attributes, plan.get());
  if (auto status = CheckPresent(def->inputs, inputs)) return status;
  if (auto status = CheckPresent(def->outputs, outputs)) return status;
  if (auto status = PrepareAttributes(*def, attributes)) return status;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const bool mayCopy = def->inputs[i].autoContiguous && !IsOutput(inputs[i], outputs);
    if (!Prepare(inputs[i], def->inputs[i], mayCopy, plan.get())) return ACLNN_ERR_PARAM_INVALID;
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!Prepare(outputs[i], def->outputs[i], false, plan.get())) return ACLNN_ERR_PARAM_INVALID;
  }
  ExecutorState& state = *plan->state;
  Step step = MakeStep(state, OpTypeName(OpTypeId(type)), Route::kAiCore, *arguments);
  step.launch.fromGeneratedApi = true;
  ForEachOperand(step.launch, [&](Operand& operand) { DescribeAsGenerated(*def, operand); });
  if (ConfigOf(*def) == nullptr) {
    return Fail(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "the OpDef of %s has no AddConfig for %s", type,
                CurrentChip().soc);
  }
  if (!HasCombination(*def, step.launch))
    return Fail(ACLNN_ERR_PARAM_INVALID, "%s does not support these dtypes and formats", type);
  if (!step.launch.IsEmpty() || def->aiCore.launchesWhenEmpty) {
    if (FailsOnRequest("ADD_TO_LAUNCHER_LIST_AICORE") || !TileStep(state, step))
      return ACLNN_ERR_INNER_TILING_ERROR;
    QueueStep(state, std::move(step));
  }
  *workspaceSize = plan->GetWorkspaceSize();
  plan.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

}  // namespace opcov::host
