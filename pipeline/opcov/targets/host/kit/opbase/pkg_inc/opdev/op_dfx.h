// The macros that open API functions: argument checks, the executor cache and tracing.
#pragma once

#include <tuple>
#include <type_traits>

#include "opdev/format_utils.h"
#include "opdev/op_arg_def.h"

namespace opcov::host {

aclnnStatus CheckResultPointers(const char* api, aclOpExecutor** executor, uint64_t* workspaceSize);

// Spans a first-phase call.
struct PlanningScope {
  explicit PlanningScope(const char* api);
  ~PlanningScope();
};

// Spans any other API function. It exists for the clean-up edges that gcov counts.
struct FunctionScope {
  explicit FunctionScope(const char* name);
  template <typename Arguments>
  __attribute__((noipa)) FunctionScope(const char* name, const Arguments&) : FunctionScope(name) {}
  ~FunctionScope();
};

// The arguments of the current call make up its cache key.
void NoteBytes(const void* bytes, size_t size);
void NoteArgument(const aclTensor* tensor);
void NoteArgument(const aclScalar* scalar);
void NoteArgument(const char* string);
inline void NoteArgument(const std::string& string) { NoteArgument(string.c_str()); }
inline void NoteArgument(std::nullptr_t) {}

template <typename T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
void NoteArgument(T value) {
  NoteBytes(&value, sizeof value);
}

template <typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
void NoteArgument(const T* value) {
  NoteArgument(value != nullptr);
  if (value != nullptr) NoteArgument(*value);
}

template <typename T>
void NoteArgument(const aclArray<T>* array) {
  NoteArgument(array != nullptr ? array->Size() : UINT64_MAX);
  for (uint64_t i = 0; array != nullptr && i < array->Size(); ++i) NoteArgument((*array)[i]);
}

void NoteEndOfInputs();
bool TakeCachedPlan(aclOpExecutor** executor, uint64_t* workspaceSize);

template <typename Inputs, typename Outputs>
__attribute__((noinline)) bool FindInCache(aclOpExecutor** executor, uint64_t* workspaceSize,
                                           const Inputs& inputs, const Outputs& outputs) {
  const auto note = [](const auto&... arguments) { (NoteArgument(arguments), ...); };
  std::apply(note, inputs);
  NoteEndOfInputs();
  std::apply(note, outputs);
  return TakeCachedPlan(executor, workspaceSize);
}

// A launch names its kernel by this number.
uint32_t OpTypeId(const char* type);

}  // namespace opcov::host

namespace op {
inline uint32_t GenOpTypeId(const char* name) { return opcov::host::OpTypeId(name); }
ge::AscendString ToString(const std::string& string);
}  // namespace op

#define DFX_IN(...) std::make_tuple(__VA_ARGS__)
#define DFX_OUT(...) std::make_tuple(__VA_ARGS__)

#define L2_DFX_PHASE_1(api, inputs, outputs)                                              \
  if (opcov::host::CheckResultPointers(#api, executor, workspaceSize) != ACLNN_SUCCESS) { \
    return ACLNN_ERR_PARAM_NULLPTR;                                                       \
  }                                                                                       \
  opcov::host::PlanningScope opcovScope(#api);                                            \
  if (opcov::host::FindInCache(executor, workspaceSize, inputs, outputs)) return ACLNN_SUCCESS

// With no arguments noted, the plan is not cached.
#define L2_DFX_PHASE_1_WITHOUT_CACHE(api, inputs, outputs) \
  opcov::host::PlanningScope opcovScope(#api)

// Some sources leave out the semicolon after these two.
#define L2_DFX_PHASE_2(api) opcov::host::FunctionScope opcovScope(#api);
#define L0_DFX(name, ...) \
  opcov::host::FunctionScope opcovScope(#name, std::make_tuple(__VA_ARGS__));

#define OP_TYPE_REGISTER(type)                               \
  inline uint32_t type##OpTypeId() {                         \
    static const uint32_t id = opcov::host::OpTypeId(#type); \
    return id;                                               \
  }
