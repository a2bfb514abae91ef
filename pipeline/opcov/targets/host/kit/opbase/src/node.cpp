// Operator types, and the arguments that are collected for one of their launches.
#include "opbase/src/node.h"

#include <forward_list>

#include "acl/src/device.h"
#include "opbase/src/plan.h"

namespace opcov::host {
namespace {

using op::OpArgType;

struct OpTypes {
  std::mutex mutex;
  // Entries never move or change, so reading one needs no lock.
  std::array<std::unique_ptr<std::string>, 1 << 13> names;
};

struct Collected {
  op::OpArgContext context;
  std::forward_list<std::string> strings;
};

thread_local Collected collected;

template <typename T>
std::vector<T> ValuesOf(const void* pointer) {
  const auto* array = static_cast<const aclArray<T>*>(pointer);
  if (array == nullptr) return {};
  return std::vector<T>(array->GetData(), array->GetData() + array->Size());
}

// The toolkit passes a scalar's bytes on as they are, for the operator to read as its own type.
int64_t BytesOf(const aclScalar* scalar) {
  int64_t bytes = 0;
  if (scalar != nullptr) std::memcpy(&bytes, scalar->GetData(), sizeof bytes);
  return bytes;
}

AttrValue ValueOf(const op::OpArg& attribute) {
  switch (attribute.type) {
    case OpArgType::OPARG_BOOL:
      return attribute->ivalue != 0;
    case OpArgType::OPARG_INT:
      return attribute->ivalue;
    case OpArgType::OPARG_FLOAT:
      return static_cast<float>(attribute->dvalue);
    case OpArgType::OPARG_DOUBLE:
      return attribute->dvalue;
    case OpArgType::OPARG_STRING:
      return std::string(static_cast<const char*>(attribute->pointer));
    case OpArgType::OPARG_ACLSCALAR:
      return BytesOf(static_cast<const aclScalar*>(attribute->pointer));
    case OpArgType::OPARG_INT_LIST:
      return ValuesOf<int64_t>(attribute->pointer);
    case OpArgType::OPARG_FLOAT_LIST:
      return ValuesOf<float>(attribute->pointer);
    case OpArgType::OPARG_BOOL_LIST:
      return ValuesOf<bool>(attribute->pointer);
    default:
      return int64_t{0};  // It keeps the place of what is no attribute.
  }
}

bool HoldsTensors(const op::OpArg& argument) {
  return argument.type == OpArgType::OPARG_ACLTENSOR ||
         argument.type == OpArgType::OPARG_ACLTENSOR_LIST;
}

bool IsAttribute(const op::OpArg& argument) {
  return !HoldsTensors(argument) && argument.type != OpArgType::OPARG_ACLSCALAR_LIST;
}

void DescribeTensors(const op::OpArgList& arguments,
                     std::vector<std::vector<gert::Tensor*>>& groups) {
  groups.resize(arguments.size());
  for (size_t index = 0; index < arguments.size(); ++index) {
    groups[index].clear();
    ForEachTensor(arguments[index],
                  [&](aclTensor* tensor) { groups[index].push_back(tensor->GetTensor()); });
  }
}

}  // namespace

uint32_t OpTypeId(const char* type) {
  OpTypes& types = Immortal<OpTypes>();
  std::lock_guard lock(types.mutex);
  for (uint32_t id = 0; id < types.names.size(); ++id) {
    auto& name = types.names[id];
    if (name == nullptr) name = std::make_unique<std::string>(type);
    if (*name == type) return id;
  }
  Stop("a program may use at most %zu operator types", types.names.size());
}

const char* OpTypeName(uint32_t id) { return Immortal<OpTypes>().names.at(id)->c_str(); }

void AddAttributes(const op::OpArgList& attributes, std::vector<AttrValue>& values) {
  values.reserve(values.size() + attributes.size());
  for (const op::OpArg& attribute : attributes) values.push_back(ValueOf(attribute));
}

bool AreWellFormed(const char* type, const op::OpArgList& inputs, const op::OpArgList& outputs,
                   const op::OpArgList& attributes) {
  if (std::all_of(inputs.begin(), inputs.end(), HoldsTensors) &&
      std::all_of(outputs.begin(), outputs.end(), HoldsTensors) &&
      std::all_of(attributes.begin(), attributes.end(), IsAttribute))
    return true;
  Fail(ACLNN_ERR_INNER, "%s: inputs and outputs must be tensors, and attributes must not", type);
  return false;
}

const Node* DescribeNode(const char* type, const op::OpArgList& inputs,
                         const op::OpArgList& outputs, const op::OpArgList& attributes) {
  if (!AreWellFormed(type, inputs, outputs, attributes)) return nullptr;
  thread_local Node node;
  node.type = type;
  node.deterministic = IsDeterministic();
  DescribeTensors(inputs, node.inputs);
  DescribeTensors(outputs, node.outputs);
  node.attributes.clear();
  AddAttributes(attributes, node.attributes);
  return &node;
}

}  // namespace opcov::host

namespace op {

using opcov::host::collected;

// The string may be a temporary that is gone before the launch is queued.
OpArg::OpArg(const char* string)
    : OpArg(OpArgType::OPARG_STRING,
            collected.strings.emplace_front(string != nullptr ? string : "").c_str()) {}

OpArgContext* FreshOpArgContext() {
  for (OpArgList& list : collected.context.lists) list.clear();
  collected.strings.clear();
  return &collected.context;
}

void DestroyOpArgContext(OpArgContext*) {}

}  // namespace op
