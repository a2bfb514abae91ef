// The few calls of the inner runtime interface that operators make.
#pragma once

#include <cstdlib>

#include "acl/acl_rt.h"

extern "C" {

using rtError_t = int32_t;
constexpr rtError_t RT_ERROR_NONE = 0;

enum rtSysParamOpt { SYS_OPT_DETERMINISTIC = ACL_OPT_DETERMINISTIC };

rtError_t rtCtxGetSysParamOpt(rtSysParamOpt option, int64_t* value);
// An entry of the chip's description, as text.
rtError_t rtGetSocSpec(const char* label, const char* key, char* value, uint32_t capacity);

}  // extern "C"
