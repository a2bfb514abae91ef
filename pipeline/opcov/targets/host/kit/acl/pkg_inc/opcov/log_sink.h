// Where the log macros of both layers end up.
#pragma once

namespace opcov::host {

enum LogLevel { kDebug, kInfo, kWarning, kError };

bool LogEnabled(LogLevel level);
void WriteLog(LogLevel level, const char* file, int line, const char* subject, const char* format,
              ...);

// Keeps a message for aclGetRecentErrMsg.
void RecordError(const char* code, const char* format, ...);

}  // namespace opcov::host

// The subject and the arguments are evaluated only when the level is on. Some sources give no
// format.
#define OPCOV_LOG(level, subject, ...)                                                        \
  do {                                                                                        \
    if (opcov::host::LogEnabled(opcov::host::level)) {                                        \
      opcov::host::WriteLog(opcov::host::level, __FILE__, __LINE__, subject, "" __VA_ARGS__); \
    }                                                                                         \
  } while (false)

#define likely(condition) __builtin_expect((condition), 1)
#define unlikely(condition) __builtin_expect((condition), 0)
