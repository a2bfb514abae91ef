// The prototype of a graph node: `REG_OP(Add).INPUT(...)...` defines the class ge::op::Add.
// Each clause becomes a member, whose initialiser declares one operand or attribute, in order.
// The lists of dtypes are for the graph engine alone.
#pragma once

#include "graph/operator.h"

#define REG_OP(Name)                                                      \
  namespace op {                                                          \
  struct Name : ge::Operator {                                            \
    using Self = Name;                                                    \
    Name() : Name(#Name) {}                                               \
    explicit Name(const std::string& name) : ge::Operator(name, #Name) {} \
    Clause start_ = Clause()
#define OP_END_FACTORY_REG(Name) \
  Next();                        \
  }                              \
  ;                              \
  }

#define OPCOV_GRAPH_INPUT(x, optional)                                                         \
  Next();                                                                                      \
  ge::TensorDesc get_input_desc_##x() const { return GetInputDesc(#x); }                       \
  auto update_input_desc_##x(const ge::TensorDesc& d) { return UpdateInputDesc(#x, d); }       \
  Self& set_input_##x(const Operator& from) { return static_cast<Self&>(SetInput(#x, from)); } \
  Clause input_##x = AddInput(#x, optional)
#define INPUT(x, ...) OPCOV_GRAPH_INPUT(x, false)
#define OPTIONAL_INPUT(x, ...) OPCOV_GRAPH_INPUT(x, true)
#define OUTPUT(x, ...)                                                                     \
  Next();                                                                                  \
  ge::TensorDesc get_output_desc_##x() const { return GetOutputDesc(#x); }                 \
  auto update_output_desc_##x(const ge::TensorDesc& d) { return UpdateOutputDesc(#x, d); } \
  Clause output_##x = AddOutput(#x)

// A list has no tensors until they are created, with the names x0, x1 and so on.
#define OPCOV_GRAPH_LIST(creator, Add, x)                             \
  Next();                                                             \
  Self& creator(uint32_t count) {                                     \
    for (uint32_t i = 0; i < count; ++i) Add(#x + std::to_string(i)); \
    return *this;                                                     \
  }                                                                   \
  Clause creator##_ = Clause()
#define DYNAMIC_INPUT(x, ...) OPCOV_GRAPH_LIST(create_dynamic_input_##x, AddInput, x)
#define DYNAMIC_OUTPUT(x, ...) OPCOV_GRAPH_LIST(create_dynamic_output_##x, AddOutput, x)

#define OPCOV_GRAPH_ATTR(x, Type)                                                          \
  Next();                                                                                  \
  Self& set_attr_##x(const Type& value) { return static_cast<Self&>(SetAttr(#x, value)); } \
  Clause attribute_##x
#define ATTR(x, Kind, ...) OPCOV_GRAPH_ATTR(x, Op##Kind) = AddAttr(#x, Op##Kind(__VA_ARGS__))
#define REQUIRED_ATTR(x, Kind) OPCOV_GRAPH_ATTR(x, Op##Kind) = Clause()

#define DATATYPE(...) Next()
#define GRAPH(...) Next()
