// The older name of base/dlog_pub.h, which also has events.
#pragma once

#include "base/dlog_pub.h"

#define DLOG_EVENT 0x10
#define dlog_event(module, ...) OPCOV_DLOG(module, DLOG_EVENT, __VA_ARGS__)
