// Included ahead of a *_def.cpp, this makes it a program that prints each OpDef's parameters.
// A line holds an operator's type, a role, a name, a kind and a version.
#include <cstdio>

#include "register/op_def_registry.h"

namespace opcov::host {

inline const char* KindOf(const ops::OpParamDef& parameter) {
  if (parameter.scalar) return "aclScalar";
  if (parameter.scalarList) return "aclScalarList";
  if (parameter.option == ops::DYNAMIC) return "aclTensorList";
  if (!parameter.valueDependent || parameter.types.empty()) return "aclTensor";
  if (parameter.types[0] == ge::DT_BOOL) return "aclBoolArray";
  return parameter.types[0] == ge::DT_FLOAT ? "aclFloatArray" : "aclIntArray";
}

inline const char* KindOf(const ops::OpAttrDef& attribute) {
  const AttrValue& value = attribute.value;
  if (std::holds_alternative<bool>(value)) return "bool";
  if (std::holds_alternative<int64_t>(value)) return "int64_t";
  if (std::holds_alternative<float>(value)) return "double";
  if (std::holds_alternative<std::string>(value)) return "char";
  if (std::holds_alternative<std::vector<bool>>(value)) return "aclBoolArray";
  if (std::holds_alternative<std::vector<int64_t>>(value)) return "aclIntArray";
  if (std::holds_alternative<std::vector<float>>(value)) return "aclFloatArray";
  return "unsupported";
}

template <typename Parameters>
void Print(const ops::OpDef& definition, const char* role, const Parameters& parameters) {
  for (const auto& parameter : parameters) {
    std::printf("%s %s %s %s %u\n", definition.opType.c_str(), role, parameter.name.c_str(),
                KindOf(parameter), parameter.version);
  }
}

inline bool Describe(const ops::OpDef& definition) {
  Print(definition, "input", definition.inputs);
  Print(definition, "attribute", definition.attributes);
  Print(definition, "output", definition.outputs);
  return true;
}

}  // namespace opcov::host

#undef OP_ADD
#define OP_ADD(Type, ...) static const bool described##Type = opcov::host::Describe(Type(#Type))

int main() {}
