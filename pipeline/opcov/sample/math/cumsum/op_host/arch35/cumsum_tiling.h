// What the float and integer tilings are given, and what they decide.
#pragma once

#include <cstdint>

namespace optiling {

struct CumsumChip {
  int64_t cores;
  int64_t bufferBytes;
  int64_t cacheLineBytes;
  int64_t blockBytes;
};

// The input seen as [outer, length, inner], summed along the middle axis.
struct CumsumProblem {
  int64_t outer;
  int64_t length;
  int64_t inner;
  int64_t elementBytes;
  bool exclusive;
  bool reverse;
};

struct CumsumSplit {
  uint64_t key;
  int64_t cores;
  int64_t coresPerRow;
  int64_t tileLength;
  int64_t tileWidth;
  // Where in its row the first tile starts, and how many outputs precede its first sum.
  int64_t firstTile;
  int64_t shift;
};

CumsumSplit SplitFloats(const CumsumProblem& problem, const CumsumChip& chip);
CumsumSplit SplitIntegers(const CumsumProblem& problem, const CumsumChip& chip);

}  // namespace optiling
