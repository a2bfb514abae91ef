// What follows from an OpDef: which launches have a kernel, and the API that is generated from it.
#include "opcov/op_def_call.h"

#include "acl/src/device.h"
#include "aclnn_kernels/primitives.h"
#include "opbase/src/node.h"
#include "opbase/src/plan.h"
#include "register/op_def.h"

namespace opcov::host {
namespace {

using op::OpArgType;
using Declared = std::deque<ops::OpParamDef>;

// A parameter as the current chip declares it.
const ops::OpParamDef& OnThisChip(const ops::OpDef& def, Declared ops::Parameters::* side,
                                  size_t index) {
  const ops::OpParamDef& general = (def.*side)[index];
  const auto config = def.aiCore.configs.find(CurrentChip().soc);
  if (config == def.aiCore.configs.end()) return general;
  for (const ops::OpParamDef& special : config->second.*side) {
    if (special.name == general.name && !special.types.empty()) return special;
  }
  return general;
}

// Calls `visit` with each declared parameter and its tensors, until it returns false.
template <typename Visitor>
bool AllParameters(const ops::OpDef& def, const Node& node, Visitor visit) {
  for (size_t i = 0; i < std::min(def.inputs.size(), node.inputs.size()); ++i) {
    if (!visit(OnThisChip(def, &ops::Parameters::inputs, i), node.inputs[i])) return false;
  }
  for (size_t i = 0; i < std::min(def.outputs.size(), node.outputs.size()); ++i) {
    if (!visit(OnThisChip(def, &ops::Parameters::outputs, i), node.outputs[i])) return false;
  }
  return true;
}

bool Lists(const ops::OpParamDef& parameter, op::DataType type) {
  const auto& types = parameter.types;
  return types.empty() || std::count(types.begin(), types.end(), type) > 0;
}

bool HasCombination(const ops::OpDef& def, const Node& node) {
  size_t columns = 1;
  AllParameters(def, node, [&](const ops::OpParamDef& parameter, const auto&) {
    columns = std::max(columns, parameter.types.size());
    return true;
  });
  for (size_t column = 0; column < columns; ++column) {
    const auto fits = [=](const ops::OpParamDef& parameter, const auto& tensors) {
      if (tensors.empty()) return true;
      const op::DataType type = tensors[0]->GetDataType();
      return parameter.anyType || column >= parameter.types.size()
                 ? Lists(parameter, type)
                 : parameter.types[column] == type;
    };
    if (AllParameters(def, node, fits)) return true;
  }
  return false;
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

// Kernels take tensors only, and tiling sees the shape of the view.
bool Prepare(op::OpArg& argument, const ops::OpParamDef& parameter, bool mayCopy,
             aclOpExecutor* executor) {
  const auto viewed = [&](const aclTensor* tensor) -> const aclTensor* {
    if (tensor == nullptr || op::IsPrivateFormat(tensor->GetStorageFormat())) return tensor;
    if (mayCopy) return l0op::Contiguous(tensor, executor);
    aclTensor* view =
        NewView(*executor->state, tensor, tensor->GetViewShape(), tensor->GetViewOffset());
    view->SetViewStrides(tensor->GetViewStrides());
    return view;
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

bool HasKernelFor(const Node& node) {
  const ops::OpDef* def = FindOpDef(node.type.c_str());
  // On the other chips the toolkit's own kernels run, and nothing here describes them.
  if (def == nullptr || def->aiCore.configs.count(CurrentChip().soc) == 0) return true;
  return AllParameters(*def, node, [&](const ops::OpParamDef& parameter, const auto& tensors) {
    if (tensors.empty() && parameter.option == ops::REQUIRED) {
      Fail(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "%s has no kernel whose %s is null",
           node.type.c_str(), parameter.name.c_str());
      return false;
    }
    // Some operators are built for more dtypes than they declare, so this is no reason to refuse.
    // But whatever goes wrong in tiling now, the toolkit may well have refused first.
    if (!tensors.empty() && !Lists(parameter, tensors[0]->GetDataType()))
      NoteGap("the list of the kernels of " + node.type);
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
  const Node* node = DescribeNode(type, inputs, outputs, attributes);
  if (node == nullptr || !HasCombination(*def, *node))
    return Fail(ACLNN_ERR_PARAM_INVALID, "%s does not support these dtypes", type);
  if (CreatAiCoreKernelLauncher(type, OpTypeId(type), plan.get(), arguments) != ACLNN_SUCCESS)
    return ACLNN_ERR_INNER_TILING_ERROR;
  *workspaceSize = plan->GetWorkspaceSize();
  plan.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

}  // namespace opcov::host
