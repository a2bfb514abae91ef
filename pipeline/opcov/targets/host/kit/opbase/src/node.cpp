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

bool AddAttribute(const op::OpArg& argument, std::vector<AttrValue>& values) {
  const auto add = [&](auto value) {
    values.emplace_back(std::move(value));
    return true;
  };
  switch (argument.type) {
    case OpArgType::OPARG_BOOL:
      return add(argument->ivalue != 0);
    case OpArgType::OPARG_INT:
      return add(argument->ivalue);
    case OpArgType::OPARG_FLOAT:
      return add(static_cast<float>(argument->dvalue));
    case OpArgType::OPARG_DOUBLE:
      return add(argument->dvalue);
    case OpArgType::OPARG_STRING:
      return add(std::string(static_cast<const char*>(argument->pointer)));
    case OpArgType::OPARG_ACLSCALAR:
      return add(BytesOf(static_cast<const aclScalar*>(argument->pointer)));
    case OpArgType::OPARG_INT_LIST:
      return add(ValuesOf<int64_t>(argument->pointer));
    case OpArgType::OPARG_FLOAT_LIST:
      return add(ValuesOf<float>(argument->pointer));
    case OpArgType::OPARG_BOOL_LIST:
      return add(ValuesOf<bool>(argument->pointer));
    default:
      return false;
  }
}

bool DescribeTensors(const op::OpArgList& arguments,
                     std::vector<std::vector<gert::Tensor*>>& groups) {
  groups.resize(arguments.size());
  for (size_t index = 0; index < arguments.size(); ++index) {
    const OpArgType kind = arguments[index].type;
    if (kind != OpArgType::OPARG_ACLTENSOR && kind != OpArgType::OPARG_ACLTENSOR_LIST) return false;
    groups[index].clear();
    ForEachTensor(arguments[index],
                  [&](aclTensor* tensor) { groups[index].push_back(tensor->GetTensor()); });
  }
  return true;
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

const Node* DescribeNode(const char* type, const op::OpArgList& inputs,
                         const op::OpArgList& outputs, const op::OpArgList& attributes) {
  thread_local Node node;
  node.type = type;
  node.attributes.clear();
  node.deterministic = IsDeterministic();
  bool described = DescribeTensors(inputs, node.inputs) && DescribeTensors(outputs, node.outputs);
  for (const op::OpArg& attribute : attributes)
    described = described && AddAttribute(attribute, node.attributes);
  if (described) return &node;
  Fail(ACLNN_ERR_INNER, "%s: inputs and outputs must be tensors, and attributes must not", type);
  return nullptr;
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
