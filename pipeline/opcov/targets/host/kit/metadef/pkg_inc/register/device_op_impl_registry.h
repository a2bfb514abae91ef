// A tiling can be "sunk" to the AI CPU for graph mode. An aclnn call still tiles on the host, with
// the function that the OpDef names, so nothing needs to be remembered here.
#pragma once

#include <functional>

#include "exe_graph/runtime/tiling_context.h"

namespace optiling {

using SinkTilingFunc = std::function<ge::graphStatus(gert::TilingContext*)>;

class DeviceOpImplRegister {
 public:
  DeviceOpImplRegister(const char*) {}
  DeviceOpImplRegister& Tiling(SinkTilingFunc) { return *this; }
};

}  // namespace optiling

#define DEVICE_IMPL_OP_OPTILING(type)                                                \
  [[maybe_unused]] static optiling::DeviceOpImplRegister opcovDeviceTilingOf##type = \
      optiling::DeviceOpImplRegister(#type)
