// Tiling for integers: the cores go to whichever axis offers the most pieces.
#include <algorithm>

#include "cumsum_tiling.h"

namespace optiling {
namespace {

constexpr uint64_t kKeyByColumns = 11000;
constexpr uint64_t kKeyByRows = 11001;
constexpr uint64_t kKeyWithinRow = 11002;
// The kernel indexes a tile with 16 bits.
constexpr int64_t kLargestTile = 65535;

}  // namespace

CumsumSplit SplitIntegers(const CumsumProblem& problem, const CumsumChip& chip) {
  int64_t tileElements = chip.bufferBytes / 2 / problem.elementBytes;
  if (tileElements > kLargestTile) {
    tileElements = kLargestTile;
  }
  CumsumSplit split{kKeyByRows, 1, 1};
  split.tileWidth = std::min(problem.inner, chip.cacheLineBytes / problem.elementBytes);
  split.tileLength = std::min(problem.length, tileElements / split.tileWidth);

  const int64_t columns = (problem.inner - 1) / split.tileWidth + 1;
  const int64_t tiles = (problem.length - 1) / split.tileLength + 1;
  if (problem.outer >= chip.cores) {
    split.cores = chip.cores;
  } else if (columns > problem.outer) {
    split.key = kKeyByColumns;
    split.cores = std::min(columns, chip.cores);
  } else if (tiles > 2 * problem.outer) {
    // Sharing a row costs a second pass, so it must at least double the cores in use.
    split.key = kKeyWithinRow;
    split.cores = std::min(tiles, chip.cores);
    split.coresPerRow = split.cores;
  } else {
    split.cores = problem.outer;
  }
  return split;
}

}  // namespace optiling
