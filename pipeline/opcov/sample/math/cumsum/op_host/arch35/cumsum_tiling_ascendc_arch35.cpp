// Tiling for floats. The key's digits say whether cores share a row (100), whether a row needs
// several tiles (10), and whether a tile is scanned directly (1) or folded first (2).
#include <algorithm>

#include "cumsum_tiling.h"

namespace optiling {
namespace {

constexpr int64_t kFoldFromLength = 256;
constexpr int64_t kFoldScratchBytes = 8192;

int64_t Pieces(int64_t total, int64_t piece) { return (total - 1) / piece + 1; }

// A 16-bit element also needs an fp32 copy. Both are double-buffered.
int64_t BufferBytesPerElement(const CumsumProblem& problem) {
  if (problem.elementBytes == 2) {
    return 2 * (2 + 4);
  }
  return 2 * 4;
}

int64_t ChooseWidth(const CumsumProblem& problem, const CumsumChip& chip) {
  const int64_t lineElements = chip.cacheLineBytes / problem.elementBytes;
  if (problem.inner <= lineElements) {
    return problem.inner;
  }
  if (problem.outer >= chip.cores) {
    return std::min(problem.inner, 4 * lineElements);
  }
  // With few outer rows, narrow columns keep more cores busy.
  return lineElements;
}

int64_t ChooseCoresPerRow(int64_t rows, int64_t tiles, const CumsumChip& chip) {
  if (tiles == 1 || rows > chip.cores / 2) {
    return 1;
  }
  // The carries are combined in a tree, which wants a power of two.
  int64_t cores = 2;
  while (2 * cores <= tiles && 2 * cores * rows <= chip.cores) {
    cores *= 2;
  }
  return cores;
}

}  // namespace

CumsumSplit SplitFloats(const CumsumProblem& problem, const CumsumChip& chip) {
  CumsumSplit split{1001};
  split.tileWidth = ChooseWidth(problem, chip);

  int64_t bufferBytes = chip.bufferBytes;
  int64_t paddedWidth = split.tileWidth;
  const int64_t blockElements = chip.blockBytes / problem.elementBytes;
  if (split.tileWidth < blockElements && problem.length >= kFoldFromLength) {
    // Folding a long, thin tile fills the vector lanes that padding would waste.
    split.key += 1;
    bufferBytes -= kFoldScratchBytes;
  } else if (split.tileWidth % blockElements != 0) {
    paddedWidth = Pieces(split.tileWidth, blockElements) * blockElements;
  }

  const int64_t longestTile = bufferBytes / (paddedWidth * BufferBytesPerElement(problem));
  split.tileLength = std::min(problem.length, longestTile);
  const int64_t tiles = Pieces(problem.length, split.tileLength);
  const int64_t rows = problem.outer * Pieces(problem.inner, split.tileWidth);
  split.coresPerRow = ChooseCoresPerRow(rows, tiles, chip);
  if (split.coresPerRow > 1) {
    split.key += 100;
  }
  if (tiles > split.coresPerRow) {
    split.key += 10;
  }
  split.cores = std::min(chip.cores, rows * split.coresPerRow);
  return split;
}

}  // namespace optiling
