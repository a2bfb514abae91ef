// Logging and checks of the tiling layer.
#pragma once

#include <unistd.h>

#include <cinttypes>
#include <sstream>
#include <string>

#include "exe_graph/runtime/tiling_context.h"
#include "opcov/log_levels.h"
#include "opcov/log_sink.h"

#define OPBASE_API __attribute__((visibility("default")))

namespace Ops::Base {

inline const char* GetOpInfo(const char* name) { return name == nullptr ? "nil" : name; }
inline const std::string& GetOpInfo(const std::string& name) { return name; }
std::string GetOpInfo(const gert::KernelContext* context);
std::string GetOpInfo(const gert::ComputeNodeInfo* node);

inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

void RecordFields(const std::vector<const char*>& labels, const std::vector<const char*>& values);

std::string ToString(ge::DataType type);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

}  // namespace Ops::Base

constexpr int32_t OP_MODULE_ID = OP;

#define OPCOV_TILING_LOG(level, subject, ...) \
  OPCOV_LOG(level, Ops::Base::GetSafeStr(Ops::Base::GetOpInfo(subject)), __VA_ARGS__)

// Its level is one of the DLOG_ numbers.
#define OpLogSub(module, level, subject, ...) \
  OPCOV_TILING_LOG(LogLevel(level), subject, __VA_ARGS__)

#define REPORT_INNER_ERR_MSG(code, ...) opcov::host::RecordError(code, __VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(code, labels, values) Ops::Base::RecordFields(labels, values)

// In the API layer, newer checkouts keep the macros of opdev/op_log.h.
#if !defined(OP_LOG_LIBOPAPI_ONLY) || !defined(OPCOV_API_LOG)
#define OP_LOGD(subject, ...) OPCOV_TILING_LOG(kDebug, subject, __VA_ARGS__)
#define OP_LOGI(subject, ...) OPCOV_TILING_LOG(kInfo, subject, __VA_ARGS__)
#define OP_LOGW(subject, ...) OPCOV_TILING_LOG(kWarning, subject, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(subject, ...) OPCOV_TILING_LOG(kError, subject, __VA_ARGS__)
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE_WITHOUT_REPORT
#define OP_LOGE(subject, ...)                           \
  do {                                                  \
    OPCOV_TILING_LOG(kError, subject, __VA_ARGS__);     \
    opcov::host::RecordError("tiling", "" __VA_ARGS__); \
  } while (false)
#endif

#define OP_CHECK_IF(failed, log, action) \
  do {                                   \
    if (unlikely(failed)) {              \
      log;                               \
      action;                            \
    }                                    \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                            \
  do {                                                                          \
    if (unlikely((pointer) == nullptr)) {                                       \
      const char* opcovNode =                                                   \
          unlikely((context) == nullptr || (context)->GetNodeName() == nullptr) \
              ? "nil"                                                           \
              : (context)->GetNodeName();                                       \
      OP_LOGE(opcovNode, "%s is null", #pointer);                               \
      return ge::GRAPH_FAILED;                                                  \
    }                                                                           \
  } while (false)

#include "log/invalid.h"
