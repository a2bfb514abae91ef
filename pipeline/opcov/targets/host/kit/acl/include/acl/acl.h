// The public runtime interface, as far as operator tests use it.
#pragma once

#include "acl/acl_rt.h"

#ifdef __cplusplus
extern "C" {
#endif

aclError aclInit(const char* configPath);
aclError aclFinalize(void);
aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch);

// This thread's error messages since the last call, or null when there are none.
const char* aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif
