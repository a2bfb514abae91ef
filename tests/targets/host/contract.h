// What the contract programs share. Each prints its broken expectations and exits with their count.
#pragma once

#include <cstdio>
#include <vector>

#include "acl/acl.h"

inline int broken = 0;
#define EXPECT(holds) \
  if (!(holds)) broken += std::printf("line %d: %s\n", __LINE__, #holds) > 0

template <typename T>
T Download(const void* data, size_t index) {
  T value{};
  EXPECT(aclrtMemcpy(&value, sizeof value, static_cast<const T*>(data) + index, sizeof value,
                     ACL_MEMCPY_DEVICE_TO_HOST) == 0);
  return value;
}

inline void Upload(void* data, const std::vector<float>& values) {
  const size_t bytes = values.size() * sizeof(float);
  EXPECT(aclrtMemcpy(data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE) == 0);
}
