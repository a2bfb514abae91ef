// A launch's arguments, in the form that the operator's op_host code is given.
#pragma once

#include "kernels/src/launch.h"
#include "opdev/op_executor.h"

namespace opcov::host {

// The type behind a number from OpTypeId.
const char* OpTypeName(uint32_t id);

// Calls `visit` with each tensor of an argument: none, one, or the members of a list.
template <typename Visitor>
void ForEachTensor(const op::OpArg& argument, Visitor visit) {
  if (argument->pointer == nullptr) return;
  if (argument.type == op::OpArgType::OPARG_ACLTENSOR)
    visit(static_cast<aclTensor*>(argument->pointer));
  if (argument.type != op::OpArgType::OPARG_ACLTENSOR_LIST) return;
  auto& list = *static_cast<aclTensorList*>(argument->pointer);
  for (uint64_t i = 0; i < list.Size(); ++i) {
    if (list[i] != nullptr) visit(list[i]);
  }
}

void AddAttributes(const op::OpArgList& attributes, std::vector<AttrValue>& values);

// False, with a message, if an argument is of the wrong kind.
bool AreWellFormed(const char* type, const op::OpArgList& inputs, const op::OpArgList& outputs,
                   const op::OpArgList& attributes);

// It lasts until this thread asks for the next. Null if an argument is of the wrong kind.
const Node* DescribeNode(const char* type, const op::OpArgList& inputs,
                         const op::OpArgList& outputs, const op::OpArgList& attributes);

// False, with a message, when the type's OpDef rules out a kernel for these tensors.
bool HasKernelFor(const Launch& launch);

}  // namespace opcov::host
