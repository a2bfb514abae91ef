#include "opcov/ascendc/sliced_copies.h"

#include <algorithm>
#include <vector>

#include "library/limits.h"

namespace opcov::aicore {
namespace {

constexpr int64_t kMostSlicedAxes = 8, kMostSlicedRows = 1536;

int64_t Pieces(const AscendC::SliceInfo& axis, int64_t length) {
  return (int64_t{axis.endIndex} - axis.startIndex + 1 + axis.stride) / (length + axis.stride);
}

// The element at which each row starts. It stops once there are too many.
std::vector<int64_t> RowStarts(const Slices& slices, uint32_t rank, bool hasLengths) {
  std::vector<int64_t> starts{slices.axes[0].startIndex};
  int64_t pitch = 1;
  for (uint32_t outer = 1; outer < rank; ++outer) {
    const AscendC::SliceInfo& axis = slices.axes[outer];
    pitch *= hasLengths ? slices.axes[outer - 1].shapeValue : slices.shape.shape[outer - 1];
    std::vector<int64_t> wider;
    for (int64_t i = 0; i < Pieces(axis, 1) && wider.size() <= kMostSlicedRows; ++i) {
      for (int64_t start : starts)
        wider.push_back(start + (axis.startIndex + i * (axis.stride + 1)) * pitch);
    }
    starts = std::move(wider);
  }
  return starts;
}

}  // namespace

void CopySlices(const Rows& tensors, const Slices& to, const Slices& from, uint32_t rank) {
  const bool loads = IsUnifiedBuffer(tensors.to), hasLengths = from.axes[0].shapeValue != 0;
  const Call call("DataCopy", loads ? Pipe::kMte2 : Pipe::kMte3);
  RequireRange("dimValue", rank, 1, kMostSlicedAxes);
  RequireRange("burstLen", from.axes[0].burstLen, 1, UINT16_MAX);
  if (rank == 0 || rank > kMostSlicedAxes || from.axes[0].burstLen == 0) return;
  const std::vector<int64_t> sources = RowStarts(from, rank, hasLengths),
                             places = RowStarts(to, rank, hasLengths);
  RequireRange("the number of rows", sources.size(), 0,
               std::min<int64_t>(places.size(), kMostSlicedRows));
  const int64_t size = BytesOf(tensors.type, 1), blocks = from.axes[0].burstLen;
  // A gap in the unified buffer is rounded down to whole blocks.
  const auto pitch = [&](const Slices& side, bool isLocal) {
    const int64_t gap = side.axes[0].stride * size;
    return blocks * kBlockBytes + gap - (isLocal ? gap % kBlockBytes : 0);
  };
  for (size_t row = 0; row < std::min(sources.size(), places.size()); ++row) {
    for (int64_t i = 0; i < Pieces(from.axes[0], blocks * kBlockBytes / size); ++i) {
      CopyBlocks(
          {static_cast<char*>(tensors.to) + places[row] * size + i * pitch(to, loads),
           static_cast<const char*>(tensors.from) + sources[row] * size + i * pitch(from, !loads),
           tensors.tensor, tensors.type, 1, blocks});
    }
  }
}

}  // namespace opcov::aicore
