// Logging and checks of the tiling layer.
#pragma once

#include <cinttypes>
#include <string>

#include "exe_graph/runtime/tiling_context.h"
#include "opcov/log_sink.h"

namespace Ops::Base {

inline const char* LogSubject(const char* name) { return name == nullptr ? "nil" : name; }
inline const std::string& LogSubject(const std::string& name) { return name; }
std::string LogSubject(const gert::NodeContext* context);

inline const char* AsText(const char* text) { return text; }
inline const char* AsText(const std::string& text) { return text.c_str(); }

void RecordFields(const std::vector<const char*>& labels, const std::vector<const char*>& values);

std::string ToString(ge::DataType type);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);

}  // namespace Ops::Base

// The older spelling of the level check.
constexpr int OP = 63;
constexpr int DLOG_DEBUG = opcov::host::kDebug;
inline int32_t CheckLogLevel(int32_t, int32_t level) {
  return opcov::host::LogEnabled(static_cast<opcov::host::LogLevel>(level));
}

#define OPCOV_TILING_LOG(level, subject, ...) \
  OPCOV_LOG(level, Ops::Base::AsText(Ops::Base::LogSubject(subject)), __VA_ARGS__)

#define OP_LOGD(subject, ...) OPCOV_TILING_LOG(kDebug, subject, __VA_ARGS__)
#define OP_LOGI(subject, ...) OPCOV_TILING_LOG(kInfo, subject, __VA_ARGS__)
#define OP_LOGW(subject, ...) OPCOV_TILING_LOG(kWarning, subject, __VA_ARGS__)
#define OP_LOGE(subject, ...)                        \
  do {                                               \
    OPCOV_TILING_LOG(kError, subject, __VA_ARGS__);  \
    opcov::host::RecordError("tiling", __VA_ARGS__); \
  } while (false)

#define OP_LOGE_WITH_INVALID_INPUT(subject, name) \
  OP_LOGE(subject, "%s is missing", Ops::Base::AsText(name))

#define OPCOV_LOG_INVALID(property, subject, name, found, reason)                                \
  do {                                                                                           \
    OPCOV_TILING_LOG(kError, subject, "%s has the wrong " property ", %s: %s",                   \
                     Ops::Base::AsText(name), Ops::Base::AsText(found),                          \
                     Ops::Base::AsText(reason));                                                 \
    const std::vector<const char*> opcovLabels = {"operator", "parameter", property, "reason"};  \
    Ops::Base::RecordFields(opcovLabels, {Ops::Base::AsText(subject), Ops::Base::AsText(name),   \
                                          Ops::Base::AsText(found), Ops::Base::AsText(reason)}); \
  } while (false)
#define OP_LOGE_FOR_INVALID_DTYPE(...) OPCOV_LOG_INVALID("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) OPCOV_LOG_INVALID("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) OPCOV_LOG_INVALID("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) OPCOV_LOG_INVALID("value", __VA_ARGS__)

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
