// The log, and the messages behind aclGetRecentErrMsg.
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "acl/src/device.h"
#include "base/alog_pub.h"
#include "opcov/host.h"
#include "opcov/log_sink.h"
#include "toolchain/slog.h"

namespace opcov::host {
namespace {

constexpr size_t kMessageSize = 2048;

std::atomic<bool> logsDiscarded{false};
thread_local char recentErrors[kMessageSize];
thread_local aclError lastError = ACL_SUCCESS;

int NumericSwitch(const char* name, int fallback) {
  const char* value = Switch(name);
  return value != nullptr ? std::atoi(value) : fallback;
}

void PrintLog(LogLevel level, const char* file, int line, const char* subject, const char* format,
              va_list arguments) {
  static const bool toStdout = NumericSwitch("ASCEND_SLOG_PRINT_TO_STDOUT", 0) == 1;
  if (!toStdout || logsDiscarded) return;
  static const char* const kNames[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
  char message[kMessageSize];
  std::vsnprintf(message, sizeof message, format, arguments);
  if (file == nullptr) return void(std::printf("[%s] OP(host): %s\n", kNames[level], message));
  const char* slash = std::strrchr(file, '/');
  std::printf("[%s] OP(host): [%s:%d][%s] %s\n", kNames[level], slash != nullptr ? slash + 1 : file,
              line, subject, message);
}

// An event counts as information. The caller's format has its place in it.
void PrintRecord(int32_t level, const char* format, va_list arguments) {
  const auto ours = level == DLOG_EVENT ? kInfo : static_cast<LogLevel>(level);
  if (ours <= kError && LogEnabled(ours)) PrintLog(ours, nullptr, 0, "", format, arguments);
}

}  // namespace

const char* Switch(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : nullptr;
}

static int& LowestLevel() {
  static int lowest = NumericSwitch("ASCEND_GLOBAL_LOG_LEVEL", kInfo);
  return lowest;
}

bool LogEnabled(LogLevel level) { return level >= LowestLevel(); }

void WriteLog(LogLevel level, const char* file, int line, const char* subject, const char* format,
              ...) {
  va_list arguments;
  va_start(arguments, format);
  PrintLog(level, file, line, subject, format, arguments);
  va_end(arguments);
}

void RecordError(const char* code, const char* format, ...) {
  char message[kMessageSize / 2];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  // When nobody collects the messages, the newest matter most.
  size_t used = std::strlen(recentErrors);
  if (used + std::strlen(code) + std::strlen(message) + 4 > kMessageSize) used = 0;
  std::snprintf(recentErrors + used, kMessageSize - used, "%s: %s\n", code, message);
}

int Fail(int status, const char* format, ...) {
  char message[kMessageSize / 2];
  char code[16];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  std::snprintf(code, sizeof code, "%d", status);
  OPCOV_LOG(kError, code, "%s", message);
  RecordError(code, "%s", message);
  // The device's statuses have 07 after their first digit.
  if (status / 1000 % 100 == 7) lastError = status;
  return status;
}

void Stop(const char* format, ...) {
  std::fflush(stdout);
  std::fputs("opcov host: ", stderr);
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::fputc('\n', stderr);
  std::_Exit(2);
}

}  // namespace opcov::host

void opcovHostDiscardLogs(int discard) { opcov::host::logsDiscarded = discard != 0; }

const char* aclGetRecentErrMsg() {
  using namespace opcov::host;
  thread_local char collected[kMessageSize];
  if (recentErrors[0] == '\0') return nullptr;
  std::strcpy(collected, recentErrors);
  recentErrors[0] = '\0';
  return collected;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) {
  return level == ACL_RT_THREAD_LEVEL ? opcov::host::lastError : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtGetLastError(aclrtLastErrLevel level) {
  const aclError error = aclrtPeekAtLastError(level);
  if (level == ACL_RT_THREAD_LEVEL) opcov::host::lastError = ACL_SUCCESS;
  return error;
}

aclError aclrtGetErrorVerbose(int32_t, aclrtErrorInfo* info) {
  if (info == nullptr) return ACL_ERROR_INVALID_PARAM;
  *info = {};
  return ACL_SUCCESS;
}

void aclAppLog(aclLogLevel level, const char* function, const char* file, uint32_t line,
               const char* format, ...) {
  using namespace opcov::host;
  if (level > ACL_ERROR || !LogEnabled(static_cast<LogLevel>(level))) return;
  va_list arguments;
  va_start(arguments, format);
  PrintLog(static_cast<LogLevel>(level), file, static_cast<int>(line), function, format, arguments);
  va_end(arguments);
}

int32_t CheckLogLevel(int32_t, int32_t level) {
  return opcov::host::LogEnabled(static_cast<opcov::host::LogLevel>(level));
}

int32_t AlogCheckDebugLevel(uint32_t module, int32_t level) { return CheckLogLevel(module, level); }

int32_t dlog_getlevel(int32_t module, int32_t* eventsAreOn) {
  if (eventsAreOn != nullptr) *eventsAreOn = 1;
  int32_t level = DLOG_DEBUG;
  while (level < DLOG_NULL && !CheckLogLevel(module, level)) ++level;
  return level;
}

// Every module follows the operators' level, so that of another module changes nothing.
int32_t dlog_setlevel(int32_t module, int32_t level, int32_t) {
  constexpr int32_t kEveryModule = -1;
  if (level < DLOG_DEBUG || level > DLOG_NULL) return -1;
  if (module == OP || module == kEveryModule) opcov::host::LowestLevel() = level;
  return 0;
}

void DlogRecord(int32_t, int32_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  opcov::host::PrintRecord(level, format, arguments);
  va_end(arguments);
}

int32_t AlogRecord(uint32_t, uint32_t, int32_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  opcov::host::PrintRecord(level, format, arguments);
  va_end(arguments);
  return 0;
}
