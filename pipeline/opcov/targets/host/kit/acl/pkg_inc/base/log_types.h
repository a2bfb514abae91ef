// Levels, kinds and modules of the toolkit's log. Projects test for this guard by name.
#ifndef LOG_TYPES_H_
#define LOG_TYPES_H_

#include "opcov/log_levels.h"

#define DLOG_NULL 0x4
#define DEBUG_LOG_MASK 0x00010000U
#define SECURITY_LOG_MASK 0x00100000U
#define RUN_LOG_MASK 0x01000000U
#define STDOUT_LOG_MASK 0x10000000U
#define MSG_LENGTH 1024

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN, DLOG_TYPE_MAX };

// The modules that an operator's code may speak for, besides OP.
enum { HCCL = 3, APP = 33, AICPU = 36, FE = 39, GE = 45, TBE = 57, ASCENDCKERNEL = 69 };

#endif
