// The toolkit's log, as its own components write to it. Projects test for this guard by name.
#ifndef DLOG_PUB_H_
#define DLOG_PUB_H_

#include <string.h>

#include <cstdarg>

#include "base/log_types.h"

extern "C" int32_t dlog_getlevel(int32_t module, int32_t* eventsAreOn);

#define OPCOV_DLOG(module, level, format, ...) \
  DlogRecord(module, level, "[%s:%d]" format, __FILE__, __LINE__, ##__VA_ARGS__)
#define Dlog(module, level, ...)                                                   \
  do {                                                                             \
    if (CheckLogLevel(module, level) == 1) OPCOV_DLOG(module, level, __VA_ARGS__); \
  } while (false)
#define DlogSub(module, part, level, format, ...) \
  Dlog(module, level, "[%s]" format, part, ##__VA_ARGS__)

#define dlog_debug(module, ...) Dlog(module, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) Dlog(module, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) Dlog(module, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) OPCOV_DLOG(module, DLOG_ERROR, __VA_ARGS__)

#endif
