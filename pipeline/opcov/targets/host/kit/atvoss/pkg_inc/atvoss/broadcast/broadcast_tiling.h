// A stand-in for atvoss's broadcast tiler. It refuses the shapes that the real one refuses, and
// otherwise puts all the work in one block. `--opbase` replaces the whole atvoss folder.
#pragma once

#include "atvoss/broadcast/broadcast_base_struct.h"
#include "util/platform_util.h"

namespace Ops::Base {

inline const gert::Shape g_vec_1_shape{1};

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  if (shape.IsScalar()) return g_vec_1_shape;
  return shape;
}

// The namespace keeps these symbols apart from opbase's.
inline namespace stand_in {

constexpr uint64_t BROADCAST_OP_KEY_OFFSET = 100'000'000'000'000;
constexpr uint64_t BROADCAST_MAX_DIMS = 8;

enum class BROADCAST_BITS_SIZE {
  BITS1_SIZE = 1,
  BITS8_SIZE = 8,
  BITS16_SIZE = 16,
  BITS32_SIZE = 32,
  BITS64_SIZE = 64
};
enum class BROADCAST_KERNEL_TYPE : uint32_t {
  KERNEL_TYPE_BOTH,
  KERNEL_TYPE_NDDMA,
  KERNEL_TYPE_UB_BROADCAST
};

struct BroadcastCompileInfo {
  bool isAscendC = false;
  uint64_t coreNum = 0;
  uint64_t ubSize = 0;
};

struct BroadcastComputeParams {
  int64_t maxDtypeBits, minDtypeBits;
  std::vector<int64_t> extraSize, bufferDivisor;
};

struct BroadcastTilingParams {
  int64_t coreNum;
  std::vector<gert::Shape> inShape;
  std::vector<gert::Stride> inStride;
  gert::Shape outShape;
  int64_t ubSize;
  bool preferMultiCore = false;
  bool inputAllContiguous = true;
  std::map<uint64_t, BroadcastComputeParams> computeMap;
};

struct BroadcastTilingData {
  // Of each input, and then of the output.
  std::vector<std::vector<int64_t>> dims, strides;
  uint64_t innerKey;
  int64_t shapeLen, ubSplitAxis, ubFormer, ubOuter, ubTail, blockFormer, blockNum, blockTail;
  int64_t dimProductBeforeUbInner, elemNum;
};

ge::graphStatus BroadcastTiling(const BroadcastTilingParams& problem, BroadcastTilingData& split);
ge::graphStatus DimensionCollapse(const std::vector<gert::Shape>& inputs, const gert::Shape& output,
                                  std::vector<std::vector<int64_t>>& dims,
                                  std::vector<std::vector<int64_t>>& strides);

class BroadcastTiler {
 public:
  explicit BroadcastTiler(gert::TilingContext* context, uint32_t kernelType = 0) noexcept;
  ~BroadcastTiler();

  ge::graphStatus SetOpInputStorageShapes(const std::vector<gert::Shape>& shapes);
  ge::graphStatus DoTiling(int64_t extraBytes = 0, int64_t extraBuffers = 0,
                           bool preferMultiCore = false);
  // 1 when all inputs have the output's shape, otherwise 2.
  uint64_t GetSchMode() const { return mode_; }
  template <typename T>
  void SetScalar(T) {}

 private:
  gert::TilingContext* context_;
  std::vector<gert::Shape> inputs_;
  uint64_t mode_ = 0;
};

template <typename Dag>
using BroadcastBaseTiling = BroadcastTiler;

}  // namespace stand_in
}  // namespace Ops::Base
