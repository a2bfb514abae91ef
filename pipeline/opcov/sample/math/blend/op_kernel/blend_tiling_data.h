// What tiling tells the kernel.
#pragma once

#include <cstdint>

struct BlendTiling {
  int64_t elements;
  int64_t coreElements;
  int64_t tileElements;
  float weight;
};
