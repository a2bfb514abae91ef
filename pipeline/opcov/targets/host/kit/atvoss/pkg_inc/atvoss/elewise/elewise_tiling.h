// A stand-in for atvoss's element-wise tiler. It refuses the shapes that the real one refuses, and
// otherwise puts all the work in one block.
#pragma once

#include "atvoss/elewise/elewise_base_struct.h"
#include "log/log.h"
#include "register/tilingdata_base.h"

namespace Ops::Base {

using namespace optiling;

inline namespace stand_in {

constexpr uint64_t OP_KEY_OFFSET = 100'000'000'000'000;
constexpr int64_t BITS_NUM = 8;

enum class BITS_SIZE {
  BITS1_SIZE = 1,
  BITS8_SIZE = 8,
  BITS16_SIZE = 16,
  BITS32_SIZE = 32,
  BITS64_SIZE = 64
};

struct ElewiseCompileInfo {
  uint64_t coreNum = 0;
  uint64_t ubSize = 0;
};

struct ComputeParams {
  int64_t maxDtypeBits, minDtypeBits;
  std::vector<int64_t> extraSize, bufferDivisor;
};

struct ElewiseTilingParams {
  int64_t coreNum;
  gert::Shape shape;
  int64_t ubSize;
  std::map<uint64_t, ComputeParams> computeMap;
};

struct ElewiseTilingData : EleBaseTilingData {
  uint64_t innerKey;
};

ge::graphStatus ElewiseTiling(const ElewiseTilingParams& problem, ElewiseTilingData& split);
bool IsSameElewiseShape(const gert::Shape& first, const gert::Shape& second);

class ElewiseBaseTiling {
 public:
  explicit ElewiseBaseTiling(gert::TilingContext* context) : context_(context) {}

  template <typename Dag, bool kCheckShapes = true, typename Record>
  ge::graphStatus DoTiling(Record& record, int64_t /*extraBytes*/ = 0,
                           int64_t /*extraBuffers*/ = 0) {
    return Fill(&record, kCheckShapes);
  }
  template <typename Dag, bool kCheckShapes = true, typename Record>
  ge::graphStatus DoTiling4Bits(Record& record, int64_t = 0, int64_t = 0) {
    return Fill(&record, kCheckShapes);
  }
  template <typename Dag, bool kCheckShapes = true>
  ge::graphStatus DoTiling24B(int64_t = 0, int64_t = 0) {
    return Fill(context_->GetTilingData<EleBaseTilingData24B>(), kCheckShapes);
  }
  template <typename Dag, bool kCheckShapes = true>
  ge::graphStatus DoTiling32B(int64_t = 0, int64_t = 0) {
    return Fill(context_->GetTilingData<EleBaseTilingData32B>(), kCheckShapes);
  }
  template <typename T>
  void SetScalar(T) {}
  int64_t GetBlockDim() const;
  int64_t GetNumBlocks() const { return GetBlockDim(); }

 private:
  ge::graphStatus Fill(EleBaseTilingData* record, bool checkShapes);
  ge::graphStatus Fill(EleBaseTilingData16B* record, bool checkShapes);

  gert::TilingContext* context_;
};

}  // namespace stand_in
}  // namespace Ops::Base
