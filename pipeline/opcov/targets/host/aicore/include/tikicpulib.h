// Upstream's CPU mode, with which a gtest launches a kernel. gtest/launches.cpp does the work.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "opcov/ascendc/keywords.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

void* GmAlloc(size_t bytes);
void GmFree(void* at);
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

namespace opcov::aicore {

// `body` is the one argument of `entry`. The last two pointers are the workspace and the tiling.
void LaunchFromTest(void (*entry)(void* const*), const void* body, uint32_t blocks,
                    std::initializer_list<const void*> pointers);

template <typename T>
const void* PointerIn(T argument) {
  if constexpr (std::is_pointer_v<T>) return argument;
  return nullptr;
}

template <typename Kernel, typename... Arguments>
void RunKernelFunction(Kernel kernel, uint32_t blocks, Arguments... arguments) {
  auto body = [&] { kernel(arguments...); };
  const auto entry = [](void* const* given) { (*static_cast<decltype(&body)>(*given))(); };
  LaunchFromTest(entry, &body, blocks, {PointerIn(arguments)...});
}

}  // namespace opcov::aicore

// A plain name, so that `#if` takes it as 0, as it does upstream.
inline uint64_t g_tilingKey = 0;
#define TILING_KEY_VAR g_tilingKey
#define ICPU_SET_TILING_KEY(key) (g_tilingKey = (key))
#define ICPU_RUN_KF(...) opcov::aicore::RunKernelFunction(__VA_ARGS__)
