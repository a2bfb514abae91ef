// The schedules that a broadcast kernel can be compiled for, as a field of its tiling key.
#pragma once

#include <algorithm>
#include <cstring>
#include <iostream>

#include "ascendc/host_api/tiling/template_argument.h"

namespace Ops::Base {

constexpr uint64_t BROADCAST_MAX_DIMS_NUM = 8;
constexpr int64_t BROADCAST_BITS_NUM = 8;

}  // namespace Ops::Base

// The stand-in's two schedules, and the one that operators choose for their own kernels.
#define BRC_TEMP_SCH_MODE_KEY_DECL(name) \
  ASCENDC_TPL_UINT_DECL(name, 16, ASCENDC_TPL_UI_LIST, 0, 1, 2, 999)
#define BRC_NDDMA_SCH_MODE_KEY_DECL BRC_TEMP_SCH_MODE_KEY_DECL
#define BRC_VEC_SCH_CUSTOM_MODE_KEY_DECL BRC_TEMP_SCH_MODE_KEY_DECL
