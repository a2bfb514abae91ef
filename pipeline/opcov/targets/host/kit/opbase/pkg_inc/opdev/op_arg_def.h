// The arguments of a launch or of shape inference.
#pragma once

#include <array>
#include <tuple>

#include "opdev/common_types.h"

namespace op {

enum OpArgDef {
  OP_INPUT_ARG,
  OP_OUTPUT_ARG,
  OP_ATTR_ARG,
  OP_WORKSPACE_ARG,
  OP_OUTSHAPE_ARG,
  OP_OPTION_ARG,
  OP_EXEC_MODE_ARG
};

enum class OpArgType {
  OPARG_ACLTENSOR,
  OPARG_ACLTENSOR_LIST,
  OPARG_ACLSCALAR,
  OPARG_ACLSCALAR_LIST,
  OPARG_STRING,
  OPARG_BOOL,
  OPARG_INT,
  OPARG_FLOAT,
  OPARG_DOUBLE,
  OPARG_INT_LIST,
  OPARG_FLOAT_LIST,
  OPARG_BOOL_LIST,
};

struct OpArg {
  union Value {
    void* pointer;
    int64_t ivalue;
    double dvalue;
  };

  OpArg(std::nullptr_t) : OpArg(OpArgType::OPARG_ACLTENSOR, nullptr) {}
  OpArg(const aclTensor* tensor) : OpArg(OpArgType::OPARG_ACLTENSOR, tensor) {}
  OpArg(const aclTensorList* list) : OpArg(OpArgType::OPARG_ACLTENSOR_LIST, list) {}
  OpArg(const aclScalar* scalar) : OpArg(OpArgType::OPARG_ACLSCALAR, scalar) {}
  OpArg(const aclScalarList* list) : OpArg(OpArgType::OPARG_ACLSCALAR_LIST, list) {}
  OpArg(const aclIntArray* array) : OpArg(OpArgType::OPARG_INT_LIST, array) {}
  OpArg(const aclFloatArray* array) : OpArg(OpArgType::OPARG_FLOAT_LIST, array) {}
  OpArg(const aclBoolArray* array) : OpArg(OpArgType::OPARG_BOOL_LIST, array) {}
  OpArg(const char* string);
  OpArg(const std::string& string) : OpArg(string.c_str()) {}
  OpArg(const std::string* string) : OpArg(string != nullptr ? string->c_str() : "") {}

  template <typename T, std::enable_if_t<!std::is_pointer_v<T>,
                                         decltype(static_cast<int64_t>(std::declval<T>()))> = 0>
  OpArg(T number) {
    if constexpr (std::is_floating_point_v<T>) {
      type = std::is_same_v<T, float> ? OpArgType::OPARG_FLOAT : OpArgType::OPARG_DOUBLE;
      value.dvalue = number;
    } else {
      type = std::is_same_v<T, bool> ? OpArgType::OPARG_BOOL : OpArgType::OPARG_INT;
      value.ivalue = static_cast<int64_t>(number);
    }
  }

  const Value* operator->() const { return &value; }

  OpArgType type;
  Value value;

 private:
  OpArg(OpArgType kind, const void* pointer) : type(kind), value{const_cast<void*>(pointer)} {}
};

struct OpArgList : std::vector<OpArg> {
  template <typename Visitor>
  void VisitByNoReturn(const Visitor& visit) {
    for (size_t index = 0; index < size(); ++index) visit(index, (*this)[index]);
  }
};

struct OpArgContext {
  OpArgList* GetOpArg(OpArgDef kind) { return &lists[kind]; }

  std::array<OpArgList, OP_EXEC_MODE_ARG + 1> lists;
};

template <OpArgDef kKind, typename Values>
struct OpArgGroup {
  void AddTo(OpArgContext& context) const {
    std::apply([&](const auto&... value) { (context.lists[kKind].emplace_back(value), ...); },
               values);
  }
  Values values;
};

template <OpArgDef kKind, typename... Values>
OpArgGroup<kKind, std::tuple<Values...>> GroupOpArgs(std::tuple<Values...>&& values) {
  return {std::move(values)};
}

// Sources also pass things that are no group, and the toolkit skips them.
template <typename Other>
void AddOpArgs(OpArgContext&, const Other&) {}
template <OpArgDef kKind, typename Values>
void AddOpArgs(OpArgContext& context, const OpArgGroup<kKind, Values>& group) {
  group.AddTo(context);
}

// This thread's context, emptied. It lasts until the next one is asked for.
OpArgContext* FreshOpArgContext();
void DestroyOpArgContext(OpArgContext* context);

template <typename... Groups>
__attribute__((noinline)) OpArgContext* MakeOpArgContext(const Groups&... groups) {
  OpArgContext* context = FreshOpArgContext();
  (AddOpArgs(*context, groups), ...);
  return context;
}

// The call is inlined and the work is not, which decides the line on which gcov counts its edges.
template <typename... Groups>
inline OpArgContext* GetOpArgContext(const Groups&... groups) {
  OpArgContext* context = MakeOpArgContext(groups...);
  return context;
}

}  // namespace op

#define OPCOV_OP_ARGS(kind, ...) op::GroupOpArgs<op::kind>(std::make_tuple(__VA_ARGS__))
#define OP_INPUT(...) OPCOV_OP_ARGS(OP_INPUT_ARG, __VA_ARGS__)
#define OP_OUTPUT(...) OPCOV_OP_ARGS(OP_OUTPUT_ARG, __VA_ARGS__)
#define OP_ATTR(...) OPCOV_OP_ARGS(OP_ATTR_ARG, __VA_ARGS__)
#define OP_WORKSPACE(...) OPCOV_OP_ARGS(OP_WORKSPACE_ARG, __VA_ARGS__)
#define OP_OPTION(...) OPCOV_OP_ARGS(OP_OPTION_ARG, __VA_ARGS__)
#define OP_MODE(...) OPCOV_OP_ARGS(OP_EXEC_MODE_ARG, __VA_ARGS__)
#define OP_OUTSHAPE(...) \
  op::GroupOpArgs<op::OP_OUTSHAPE_ARG>(std::tuple<aclTensor*, uint64_t>(__VA_ARGS__))
#define OP_EMPTY_ARG OP_OPTION()
