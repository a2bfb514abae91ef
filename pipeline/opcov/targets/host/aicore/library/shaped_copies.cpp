#include "opcov/ascendc/shaped_copies.h"

#include <algorithm>
#include <vector>

#include "library/limits.h"
#include "library/repeats.h"

namespace opcov::aicore {
namespace {

constexpr int64_t kLongestAxis = (1 << 20) - 1, kLongestStride = (int64_t{1} << 40) - 1;

int64_t PaddedSize(const Axis& axis) { return axis.left + axis.size + axis.right; }

struct ShapedCopy {
  const void* tensor;
  int64_t size;
  const void* padding;

  // From the last axis in to `row`. A null `from` stands for padding.
  void Walk(char* to, const char* from, const Axis* axis, const Axis* row) const {
    if (axis == row && row->toStride == 1)
      return FillRow(static_cast<char*>(Write(to, PaddedSize(*row) * size)), from, *row);
    for (int64_t i = 0; i < PaddedSize(*axis); ++i) {
      const int64_t nearest = std::clamp<int64_t>(i - axis->left, 0, axis->size - 1);
      const bool pads = from == nullptr || (padding && nearest != i - axis->left);
      const char* source = pads ? nullptr : from + nearest * axis->fromStride * size;
      char* place = to + i * axis->toStride * size;
      if (axis != row) Walk(place, source, axis - 1, row);
      if (axis == row)
        CopyElement(Write(place, size), pads ? padding : Read(source, size, tensor), size);
    }
  }

  void FillRow(char* to, const char* from, const Axis& row) const {
    if (from == nullptr) return Fill(to, padding, size, PaddedSize(row));
    char *first = to + row.left * size, *end = first + row.size * size;
    if (row.fromStride == 0) Fill(first, Read(from, size, tensor), size, row.size);
    if (row.fromStride == 1) std::memcpy(first, Read(from, end - first, tensor), end - first);
    for (int64_t i = 0; row.fromStride > 1 && i < row.size; ++i)
      CopyElement(first + i * size, Read(from + i * row.fromStride * size, size, tensor), size);
    Fill(to, padding ? padding : first, size, row.left);
    Fill(end, padding ? padding : end - size, size, row.right);
  }
};

}  // namespace

void CopyAxes(void* to, const void* from, const void* tensor, size_t elementBytes, const Axis* axes,
              int rank, const void* padding) {
  const Call call("DataCopy", Pipe::kMte2);
  std::vector<Axis> moving;
  for (const Axis* axis = axes; axis < axes + rank; ++axis) {
    if (axis->size == 0) return;
    if (PaddedSize(*axis) == 1) continue;
    RequireRange("loopSize", axis->size, 1, kLongestAxis);
    RequireRange("loopSrcStride", axis->size > 1 ? axis->fromStride : 0, 0, kLongestStride);
    RequireRange("loopDstStride", axis->toStride, 0, kLongestAxis);
    RequireRange("a padding", std::max(axis->left, axis->right), 0, UINT8_MAX);
    if (elementBytes == 8 && axis->left + axis->right > 0 &&
        (!padding || *static_cast<const uint64_t*>(padding)))
      Report(Kind::kLaunch, "elements of 64 bits can only be padded with 0");
    moving.push_back(*axis);
  }
  if (moving.empty()) moving.push_back({1, 1, 1});
  // The order of the axes changes no result, and whole rows of the destination are fastest.
  std::stable_partition(moving.begin(), moving.end(),
                        [](const Axis& axis) { return axis.toStride == 1; });
  ShapedCopy{tensor, int64_t(elementBytes), padding}.Walk(
      static_cast<char*>(to), static_cast<const char*>(from), &moving.back(), &moving.front());
}

void PlanBroadcast(uint32_t rank, int fixedRank, const uint32_t* dstShape, const uint32_t* srcShape,
                   bool isPadded, AscendC::BroadcastTiling& tiling) {
  const Call call("GetBroadcastTilingInfo", Pipe::kS);
  RequireRange("rank", rank, 1, AscendC::BroadcastTiling::kMostAxes);
  if (fixedRank != -1) RequireRange("rank", rank, fixedRank, fixedRank);
  if (isPadded) Lack("broadcasts from padded rows");
  tiling.oriRank = rank;
  std::copy_n(dstShape, rank, tiling.oriDstShape);
  std::copy_n(srcShape, rank, tiling.oriSrcShape);
}

}  // namespace opcov::aicore
