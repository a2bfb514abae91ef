// The 950's calls that take a whole shape: copies in up to five dimensions, and broadcasts in nine.
#pragma once

#include "opcov/ascendc/rearranging.h"

namespace AscendC {

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xFFFF;
  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
  bool ascOptimize = false;  // It changes only speed.
};
using MultiCopyConfig = NdDmaConfig;
inline constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

template <uint8_t dim>
struct MultiCopyLoopInfo {
  static_assert(dim >= 1 && dim <= 5, "a copy has 1 to 5 dimensions");
  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {}, loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {}, loopRpSize[dim] = {};
};
template <uint8_t dim>
using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;

template <typename T, uint8_t dim>
struct MultiCopyParams {
  MultiCopyLoopInfo<dim> loopInfo;
  T constantValue;
};
template <typename T, uint8_t dim>
using NdDmaParams = MultiCopyParams<T, dim>;

struct BroadcastTiling {
  static constexpr uint32_t kMostAxes = 9;
  uint32_t oriRank, oriSrcShape[kMostAxes], oriDstShape[kMostAxes];
};

}  // namespace AscendC

namespace opcov::aicore {

// Strides count elements.
struct Axis {
  int64_t size, fromStride, toStride, left, right;
};

// With no `padding`, it pads with the nearest element.
void CopyAxes(void* to, const void* from, const void* tensor, size_t elementBytes, const Axis* axes,
              int rank, const void* padding);
void PlanBroadcast(uint32_t rank, int fixedRank, const uint32_t* dstShape, const uint32_t* srcShape,
                   bool isPadded, AscendC::BroadcastTiling& tiling);

}  // namespace opcov::aicore

namespace AscendC {

template <typename T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
              const MultiCopyParams<T, dim>& params) {
  constexpr uint16_t left = config.loopLpSize, right = config.loopRpSize;
  const MultiCopyLoopInfo<dim>& loops = params.loopInfo;
  opcov::aicore::Axis axes[dim];
  for (int i = 0; i < dim; ++i) {
    axes[i] = {loops.loopSize[i], int64_t(loops.loopSrcStride[i]), loops.loopDstStride[i],
               left == NdDmaConfig::unsetPad ? loops.loopLpSize[i] : left,
               right == NdDmaConfig::unsetPad ? loops.loopRpSize[i] : right};
  }
  opcov::aicore::CopyAxes(dst.view_.at, src.at_, src.tensor_, sizeof(T), axes, dim,
                          config.isNearestValueMode ? nullptr : &params.constantValue);
}

// Memory is always up to date here.
inline void NdDmaDci() {}

template <typename T, int rankIfFixed = -1, uint32_t* dstIfFixed = nullptr,
          uint32_t* srcIfFixed = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape,
                            bool isPadded, BroadcastTiling& tiling) {
  static_assert(!dstIfFixed && !srcIfFixed, "fixed shapes are reserved");
  opcov::aicore::PlanBroadcast(rank, rankIfFixed, dstShape, srcShape, isPadded, tiling);
}

// As on a device, it goes by the shapes that the tiling was made for.
template <typename T, int rankIfFixed = -1, uint32_t* dstIfFixed = nullptr,
          uint32_t* srcIfFixed = nullptr, bool isPadded = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t*,
               const uint32_t*, BroadcastTiling* tiling) {
  static_assert(!dstIfFixed && !srcIfFixed && !isPadded, "fixed and padded shapes are reserved");
  opcov::aicore::BroadcastTensor(dst, src, tiling->oriRank, tiling->oriDstShape,
                                 tiling->oriSrcShape);
}

}  // namespace AscendC
