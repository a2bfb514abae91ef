// Process-wide options. Only the choice of deterministic algorithms reaches an operator.
#include <atomic>

#include "opcov/inner_runtime.h"

namespace {

std::atomic<int64_t> systemOptions[ACL_OPT_STRONG_CONSISTENCY + 1];

bool IsOption(aclSysParamOpt option) { return option >= 0 && option <= ACL_OPT_STRONG_CONSISTENCY; }

}  // namespace

aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  if (!IsOption(option)) return ACL_ERROR_INVALID_PARAM;
  systemOptions[option] = value;
  return ACL_SUCCESS;
}

aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
  if (!IsOption(option) || value == nullptr) return ACL_ERROR_INVALID_PARAM;
  *value = systemOptions[option];
  return ACL_SUCCESS;
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  return aclrtSetSysParamOpt(option, value);
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
  return aclrtGetSysParamOpt(option, value);
}

rtError_t rtCtxGetSysParamOpt(rtSysParamOpt option, int64_t* value) {
  return aclrtGetSysParamOpt(static_cast<aclSysParamOpt>(option), value);
}
