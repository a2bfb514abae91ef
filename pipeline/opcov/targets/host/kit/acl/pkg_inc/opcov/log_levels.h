// The part of the toolkit's log library that its own headers and the tiling layer's both declare.
#pragma once

#include <cstdint>

#define DLOG_DEBUG 0x0
#define DLOG_INFO 0x1
#define DLOG_WARN 0x2
#define DLOG_ERROR 0x3

constexpr int32_t OP = 63;

extern "C" int32_t CheckLogLevel(int32_t module, int32_t level);
extern "C" int32_t dlog_setlevel(int32_t module, int32_t level, int32_t eventsAreOn);
extern "C" void DlogRecord(int32_t module, int32_t level, const char* format, ...);
