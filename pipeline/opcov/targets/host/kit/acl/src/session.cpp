// Start-up, the chip, devices and contexts.
#include <atomic>
#include <cstring>
#include <string>

#include "acl/src/device.h"
#include "acl/src/half.h"

namespace opcov::host {
namespace {

// Tests written on a shared server often name a device other than 0.
constexpr int32_t kDeviceCount = 16;

const Chip platforms[] = {
#include "platforms.inc"
};

struct Context {
  int32_t device;
};

std::atomic<bool> initialised{false};
// How many times each device was set and not yet reset.
std::atomic<int> deviceUsers[kDeviceCount];
Context defaultContexts[kDeviceCount];
thread_local Context* currentContext = nullptr;

const Chip& ChooseChip() {
  const char* wanted = Switch("OPCOV_HOST_SOC");
  if (wanted == nullptr) return platforms[0];
  std::string known;
  for (auto& platform : platforms) {
    if (std::strcmp(platform.key, wanted) == 0) return platform;
    known.append(" ").append(platform.key);
  }
  Stop("unknown OPCOV_HOST_SOC '%s'. Choose from:%s", wanted, known.c_str());
}

[[maybe_unused]] const auto& platformCheckedAtStart = CurrentChip();

aclError CheckDevice(int32_t device) {
  if (device >= 0 && device < kDeviceCount) return ACL_SUCCESS;
  return Fail(ACL_ERROR_RT_INVALID_DEVICEID, "there is no device %d", device);
}

bool IsDefault(const Context* context) {
  return context >= std::begin(defaultContexts) && context < std::end(defaultContexts);
}

bool IsLive(Context* context) {
  if (IsDefault(context)) return deviceUsers[context->device] > 0;
  return Immortal<Handles<Context>>().Find(context) != nullptr;
}

}  // namespace

aclError CheckContext(const char* call) {
  if (IsLive(currentContext)) return ACL_SUCCESS;
  return Fail(ACL_ERROR_RT_CONTEXT_NULL,
              "%s needs a device: call aclrtSetDevice in this thread first", call);
}

const Chip& CurrentChip() {
  static const Chip& platform = ChooseChip();
  return platform;
}

}  // namespace opcov::host

using namespace opcov::host;

aclError aclInit(const char*) {
  return initialised.exchange(true) ? ACL_ERROR_REPEAT_INITIALIZE : ACL_SUCCESS;
}

aclError aclFinalize() {
  return initialised.exchange(false) ? ACL_SUCCESS : ACL_ERROR_REPEAT_FINALIZE;
}

aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch) {
  if (major == nullptr || minor == nullptr || patch == nullptr) return ACL_ERROR_INVALID_PARAM;
  *major = 1;
  *minor = *patch = 0;
  return ACL_SUCCESS;
}

const char* aclrtGetSocName() { return CurrentChip().name; }

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(Half{value}.Value()); }

aclFloat16 aclFloatToFloat16(float value) { return Half::From(value).bits; }

aclError aclrtSetDevice(int32_t deviceId) {
  if (auto error = CheckDevice(deviceId)) return error;
  currentContext = &defaultContexts[deviceId];
  currentContext->device = deviceId;
  ++deviceUsers[deviceId];
  return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t deviceId) {
  if (auto error = CheckDevice(deviceId)) return error;
  if (deviceUsers[deviceId] > 0) --deviceUsers[deviceId];
  return ACL_SUCCESS;
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  if (auto error = CheckDevice(deviceId)) return error;
  deviceUsers[deviceId] = 0;
  return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t* deviceId) {
  if (deviceId == nullptr) return ACL_ERROR_INVALID_PARAM;
  if (!IsLive(currentContext)) return ACL_ERROR_RT_CONTEXT_NULL;
  *deviceId = currentContext->device;
  return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  if (count == nullptr) return ACL_ERROR_INVALID_PARAM;
  *count = kDeviceCount;
  return ACL_SUCCESS;
}

aclError aclrtGetRunMode(aclrtRunMode* mode) {
  if (mode == nullptr) return ACL_ERROR_INVALID_PARAM;
  *mode = ACL_HOST;
  return ACL_SUCCESS;
}

// Kernels finish before their launch returns, so nothing can time out.
aclError aclrtSetOpExecuteTimeOut(uint32_t) { return ACL_SUCCESS; }

aclError aclrtSetOpWaitTimeout(uint32_t) { return ACL_SUCCESS; }

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  if (context == nullptr) return ACL_ERROR_INVALID_PARAM;
  if (auto error = CheckDevice(deviceId)) return error;
  *context = currentContext = Immortal<Handles<Context>>().Add(new Context{deviceId});
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (context == currentContext) currentContext = nullptr;
  return Immortal<Handles<Context>>().Destroy(context) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  if (context == nullptr) return ACL_ERROR_INVALID_PARAM;
  currentContext = static_cast<Context*>(context);
  return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  if (context == nullptr) return ACL_ERROR_INVALID_PARAM;
  *context = currentContext;
  return IsLive(currentContext) ? ACL_SUCCESS : ACL_ERROR_RT_CONTEXT_NULL;
}

size_t aclDataTypeSize(aclDataType dataType) {
  switch (dataType) {
    case ACL_COMPLEX128:
      return 16;
    case ACL_DOUBLE:
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_COMPLEX64:
      return 8;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32:
      return 4;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16:
      return 2;
    case ACL_DT_UNDEFINED:
    case ACL_STRING:
      return 0;
    default:
      return 1;
  }
}
