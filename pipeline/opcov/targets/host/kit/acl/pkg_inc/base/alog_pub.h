// The toolkit's log, as applications write to it.
#pragma once

#include "base/log_types.h"

extern "C" int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
extern "C" int32_t AlogRecord(uint32_t module, uint32_t kind, int32_t level, const char* format,
                              ...) __attribute__((format(printf, 4, 5)));
