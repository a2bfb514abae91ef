// Reads inputs whose values are known when the launch is planned.
#pragma once

#include "log/log.h"

namespace Ops::Base {

using namespace ge;

bool GetConstInt(const gert::TilingContext* context, int64_t index, int64_t& value);

}  // namespace Ops::Base
