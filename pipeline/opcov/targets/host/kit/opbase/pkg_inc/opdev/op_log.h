// Logging and checks of the API layer.
#pragma once

#include <unistd.h>

#include <string>
#include <unordered_map>

#include "opcov/log_sink.h"
#include "opdev/op_errno.h"

namespace op {

// The API being planned. A temporary string, because gcov counts its clean-up in the caller.
std::string CurrentApiName();

// The arguments are taken by reference because that, too, changes the caller's clean-up edges.
template <typename... Arguments>
__attribute__((noinline)) void ReportError(const char* code, const char* format,
                                           Arguments&&... arguments) {
  opcov::host::RecordError(code, format, arguments...);
}

}  // namespace op

#define OPCOV_API_LOG(level, ...) OPCOV_LOG(level, op::CurrentApiName().c_str(), __VA_ARGS__)

#define OP_LOGD(...) OPCOV_API_LOG(kDebug, __VA_ARGS__)
#define OP_LOGI(...) OPCOV_API_LOG(kInfo, __VA_ARGS__)
#define OP_LOGW(...) OPCOV_API_LOG(kWarning, __VA_ARGS__)
#define OP_EVENT(...) OPCOV_API_LOG(kInfo, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(status, ...) OPCOV_API_LOG(kError, __VA_ARGS__)
#define OP_LOGE(status, ...)                                      \
  do {                                                            \
    OPCOV_API_LOG(kError, __VA_ARGS__);                           \
    op::ReportError(std::to_string(status).c_str(), __VA_ARGS__); \
  } while (false)

#define OP_CHECK(holds, log, action) \
  do {                               \
    if (!(holds)) {                  \
      log;                           \
      action;                        \
    }                                \
  } while (false)

#define CHECK_RET(holds, result) \
  OP_CHECK(holds, OPCOV_API_LOG(kError, "%s does not hold", #holds), return result)
#define CHECK_COND(holds, status, ...) OP_CHECK(holds, OP_LOGE(status, __VA_ARGS__), return status)
#define OP_CHECK_NO_RETURN(holds, log) OP_CHECK(holds, log, )
#define OP_CHECK_NOTNULL(pointer) \
  CHECK_COND((pointer) != nullptr, ACLNN_ERR_INNER_NULLPTR, "%s must not be null", #pointer)
#define CHECK_RET_CODE(call, ...)                                       \
  do {                                                                  \
    const aclnnStatus opcovStatus = call;                               \
    CHECK_COND(opcovStatus == ACLNN_SUCCESS, opcovStatus, __VA_ARGS__); \
  } while (false)
