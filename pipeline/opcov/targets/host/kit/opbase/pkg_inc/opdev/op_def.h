// Choices that an API passes along with a launch.
#pragma once

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>
#include <string>
#include <unordered_map>

#include "aclnn/aclnn_base.h"
#include "graph/types.h"
#include "opdev/fast_vector.h"
#include "opdev/op_log.h"

namespace op {

enum CoreType { AI_CORE, AI_CPU, DVPP, NO_CALC };

enum class OpImplMode : uint32_t {
  IMPL_MODE_DEFAULT = 1 << 0,
  IMPL_MODE_HIGH_PERFORMANCE = 1 << 1,
  IMPL_MODE_HIGH_PRECISION = 1 << 2,
  IMPL_MODE_SUPER_PERFORMANCE = 1 << 3,
  IMPL_MODE_SUPPORT_OUT_OF_BOUND_INDEX = 1 << 4,
  IMPL_MODE_ENABLE_FLOAT32_EXECUTION = 1 << 5,
  IMPL_MODE_ENABLE_HI_FLOAT32_EXECUTION = 1 << 6,
  IMPL_MODE_KEEP_FP16 = 1 << 7,
  IMPL_MODE_RESERVED = UINT32_MAX,
};

enum class OpExecMode : uint32_t {
  OP_EXEC_MODE_DEFAULT,
  OP_EXEC_MODE_HF32,
  OP_EXEC_MODE_RESERVED = UINT32_MAX,
};

}  // namespace op
