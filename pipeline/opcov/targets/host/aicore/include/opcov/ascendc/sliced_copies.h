// DataCopy of slices, which takes evenly spaced pieces from each axis of a tensor.
#pragma once

#include "opcov/ascendc/copies.h"

namespace AscendC {

// One axis, of which the innermost comes first. `stride` is the gap between its pieces.
struct SliceInfo {
  SliceInfo() {}
  SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t blocks, uint32_t length = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(blocks), shapeValue(length) {}
  uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
};

}  // namespace AscendC

namespace opcov::aicore {

struct Slices {
  const AscendC::SliceInfo* axes;
  AscendC::ShapeInfo shape;  // For axes that give no length.
};

// Of `tensors`, only the addresses and the type count.
void CopySlices(const Rows& tensors, const Slices& to, const Slices& from, uint32_t rank);

}  // namespace opcov::aicore

namespace AscendC {

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], uint32_t rank = 1) {
  opcov::aicore::CopySlices({dst.view_.at, src.at_, src.tensor_, opcov::aicore::kTypeOf<T>},
                            {dstSlices, dst.GetShapeInfo()}, {srcSlices, src.GetShapeInfo()}, rank);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], uint32_t rank = 1) {
  opcov::aicore::CopySlices({dst.at_, src.view_.at, dst.tensor_, opcov::aicore::kTypeOf<T>},
                            {dstSlices, dst.GetShapeInfo()}, {srcSlices, src.GetShapeInfo()}, rank);
}

}  // namespace AscendC
