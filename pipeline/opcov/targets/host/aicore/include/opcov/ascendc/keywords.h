// What the kernel compiler adds to C++. Unlike the rest, it can stand beside the host's headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "opcov/elements.h"
#include "opcov/machine.h"

#define __global__
#define __aicore__
#define __gm__
#define __ubuf__
#define __local_mem__
#define __host_aicore__
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define GM_ADDR uint8_t*

#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

using half = opcov::aicore::Half;
using float16_t = half;
using float32_t = float;
using bfloat16_t = opcov::aicore::BFloat16;
