// What the kernel compiler's driver gives a kernel: its tiling data, its key and its kind of task.
//
// With OPCOV_SURVEY the file is only preprocessed, and the declarations leave marks between `@`
// signs for kernels/survey.py.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "opcov/ascendc/keywords.h"
// A gtest may use the host's headers instead, which clash with these.
#ifndef OPCOV_GTEST
#include "kernel_operator.h"
#endif

#ifdef OPCOV_SURVEY
#define OPCOV_MARK(...) @opcov __VA_ARGS__ @
#define TILING_KEY_IS(key) OPCOV_MARK(keys, key)
#define TILING_KEY_LIST(...) OPCOV_MARK(keys, __VA_ARGS__)
#else
#define OPCOV_MARK(...)
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(...) opcov::aicore::IsAmong(TILING_KEY_VAR, __VA_ARGS__)
#endif

#define KERNEL_TASK_TYPE_DEFAULT(type) OPCOV_MARK(task, default, type)
#define KERNEL_TASK_TYPE(key, type) OPCOV_MARK(task, key, type)
#ifdef OPCOV_GTEST
#define REGISTER_TILING_DEFAULT(...) using OPCOV_TILING_DATA = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(...)
#else
#define REGISTER_TILING_DEFAULT(...) OPCOV_MARK(record, __VA_ARGS__) OPCOV_DECLARES(__VA_ARGS__)
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) OPCOV_DECLARES(__VA_ARGS__)
#endif
#define REGISTER_NONE_TILING OPCOV_MARK(record, void)
#define OPCOV_DECLARES(...) static_assert(opcov::aicore::DeclaredTiling<sizeof(__VA_ARGS__)>::kMark)
#define ENABLE_DETERMINISTIC()

namespace opcov::aicore {

void LoadScalar(const char* call, void* value, const void* at, size_t bytes, const void* tensor);

template <typename... Keys>
constexpr bool IsAmong(uint64_t key, Keys... keys) {
  return ((key == uint64_t(keys)) || ...);
}

// Leaves the size of a tiling struct in a symbol's name, for kernels/tiling_data.py.
template <size_t kBytes>
struct DeclaredTiling {
  [[gnu::used]] static constexpr bool kMark = true;
};

// A copy of tiling data, made with no constructor.
template <typename T>
class TilingCopy {
 public:
  // What tiling did not write is a region of its own, right after what it wrote.
  TilingCopy(const void* tiling) {
    for (size_t done = 0, bytes; done < sizeof(T); done += bytes) {
      const char* from = static_cast<const char*>(tiling) + done;
      bytes = Remaining(from);
      if (bytes == 0 || bytes > sizeof(T) - done) bytes = sizeof(T) - done;
      LoadScalar("GET_TILING_DATA", bytes_ + done, from, bytes, nullptr);
    }
  }

  T& Get() { return *reinterpret_cast<T*>(bytes_); }

 private:
  alignas(T) char bytes_[sizeof(T)];
};

}  // namespace opcov::aicore

// Kernels use these with a semicolon and without.
#define GET_TILING_DATA_WITH_STRUCT(Type, name, tiling)    \
  opcov::aicore::TilingCopy<Type> opcovCopy##name(tiling); \
  auto& name = opcovCopy##name.Get();
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(OPCOV_TILING_DATA, name, tiling)
#define GET_TILING_DATA_MEMBER(Type, member, name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(decltype(((Type*)0)->member), name, &((Type*)(tiling))->member)

#define __tiling_data_ptr__ const
#define GET_TILING_DATA_PTR_WITH_STRUCT(Type, name, tiling) \
  const Type* name = (const Type*)(tiling);
#define COPY_TILING_WITH_STRUCT(Type, from, name)        \
  opcov::aicore::TilingCopy<Type> opcovCopy##name(from); \
  const auto* name = &opcovCopy##name.Get();
#define COPY_TILING_WITH_ARRAY(Type, count, from, name) \
  COPY_TILING_WITH_STRUCT(Type[count], from, name)
