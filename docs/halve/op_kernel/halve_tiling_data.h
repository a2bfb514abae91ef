#pragma once

#include <cstdint>

// How many elements a core handles at a time.
constexpr int64_t kTile = 1024;

struct HalveTiling {
  int64_t tiles;
  // The last tile may be shorter than the others.
  int64_t lastTile;
};
