// The macros that queue a kernel launch.
#pragma once

#include <set>
#include <tuple>
#include <variant>

#include "opdev/op_executor.h"
#include "opdev/platform.h"

// Operator sources rely on the toolkit's header doing this.
using namespace std;

namespace opcov::host {

using Attribute = std::variant<bool, int64_t, float, double>;

struct LaunchArguments {
  std::vector<const aclTensor*> inputs;
  std::vector<const aclTensor*> outputs;
  std::vector<Attribute> attributes;
};

template <auto field, typename Values>
struct ArgumentGroup {
  void AddTo(LaunchArguments& arguments) const {
    std::apply([&](auto... value) { arguments.*field = {value...}; }, values);
  }
  Values values;
};

template <auto field, typename... Values>
ArgumentGroup<field, std::tuple<Values...>> Group(Values... values) {
  return {{values...}};
}

// This thread's arguments, emptied. They last until the next launch is described.
LaunchArguments* FreshArguments();

template <typename... Groups>
__attribute__((noinline)) LaunchArguments* Describe(const Groups&... groups) {
  LaunchArguments* arguments = FreshArguments();
  (groups.AddTo(*arguments), ...);
  return arguments;
}

// Tiling runs here, while the launch is queued.
aclnnStatus QueueOnAiCore(uint32_t type, aclOpExecutor* executor, const LaunchArguments* arguments);
// It asks for the type itself: one more call in the macro would add two branches.
aclnnStatus QueueOnAiCpu(uint32_t (*typeId)(), aclOpExecutor* executor,
                         const op::FVector<std::string>& attributeNames,
                         const LaunchArguments* arguments);
// Gives the outputs the broadcast shape of the inputs.
aclnnStatus InferBroadcastShape(const LaunchArguments* arguments);

}  // namespace opcov::host

namespace op::internal {

// The toolkit keeps AI CPU tasks in a static object of this type.
struct AicpuTaskSpace {
  explicit AicpuTaskSpace(const std::string& type);
  ~AicpuTaskSpace();
};

}  // namespace op::internal

#define CREATE_EXECUTOR() UniqueExecutor()

#define OP_INPUT(...) opcov::host::Group<&opcov::host::LaunchArguments::inputs>(__VA_ARGS__)
#define OP_OUTPUT(...) opcov::host::Group<&opcov::host::LaunchArguments::outputs>(__VA_ARGS__)
#define OP_ATTR(...) opcov::host::Group<&opcov::host::LaunchArguments::attributes>(__VA_ARGS__)
#define OP_EMPTY_ARG OP_ATTR()
#define OP_ATTR_NAMES op::FVector<std::string>

#define ADD_TO_LAUNCHER_LIST_AICORE(type, ...)                              \
  ({                                                                        \
    const auto* opcovArguments = opcov::host::Describe(__VA_ARGS__);        \
    opcov::host::QueueOnAiCore(type##OpTypeId(), executor, opcovArguments); \
  })

#define ADD_TO_LAUNCHER_LIST_AICPU(type, attributeNames, ...)                            \
  ({                                                                                     \
    const auto* opcovArguments = opcov::host::Describe(__VA_ARGS__);                     \
    opcov::host::QueueOnAiCpu(type##OpTypeId, executor, attributeNames, opcovArguments); \
  })

#define INFER_SHAPE(type, ...) opcov::host::InferBroadcastShape(opcov::host::Describe(__VA_ARGS__))
