// The names that a checkout's own aicpu_task.h needs. No AI CPU task is ever made from them.
#pragma once

#include <iomanip>
#include <mutex>
#include <queue>
#include <thread>

#include "opdev/op_executor.h"

namespace op::internal {

struct AnyValue {
  template <typename T>
  static AnyValue CreateFrom(const T& value);
};
using AicpuAttrs = std::map<std::string, AnyValue>;

class AicpuArgsHandler {};
class AicpuExtInfoHandler {};

}  // namespace op::internal
