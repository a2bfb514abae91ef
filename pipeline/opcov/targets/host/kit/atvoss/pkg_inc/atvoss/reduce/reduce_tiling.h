// A stand-in for atvoss's reduction tiler. It reads and checks the input and its axes as the real
// one does, and then puts all the work in one block.
#pragma once

#include "atvoss/reduce/reduce_tiling_data.h"
#include "atvoss/util/dag.h"
#include "register/tilingdata_base.h"
#include "util/platform_util.h"

namespace Ops::Base {

using namespace ReduceOpTmpl;
using namespace optiling;

inline namespace stand_in {

constexpr uint64_t WORKSPACE_SIZE = 16 << 20;
constexpr uint64_t BASIC_BLOCK = 64 << 10;
constexpr uint64_t CACHE_BUF_SIZE = 16 << 10;
constexpr uint64_t POST_BUF_SIZE = 8 << 10;

struct ReduceTilingUnit {
  int32_t idx = -1;
  uint64_t inner = 1, outer = 1, step = 1;
};

struct CacheLineBlock {
  int32_t axis = -1;
  uint64_t cacheLineStep = 1, cacheLineOuter = 1, aSize = 1, rSize = 1;
};

struct ReduceOpCompileInfo {
  uint64_t vectorCoreNum = 0, ubSize = 0, cacheLineSize = 0, ubBlockSize = 0, vRegSize = 0;
};

struct ReduceOpInputParam {
  uint32_t reservedSize = 0;
  uint32_t reservedNode = 0;
  bool isTailAOne = false;
  ge::DataType inputDtype = ge::DT_UNDEFINED;
  ge::DataType promoteDtpye = ge::DT_UNDEFINED;
  std::vector<int64_t> axes, shape, dimStrides;
};

struct ReduceTilingKey {
  uint32_t patternID = 0, loopARCount = 0, loopInnerARCount = 0;
  bool isContiguous = true;
  bool batchInvariant = false;
};

// With no record, it fills the context's.
ge::graphStatus TileReduction(gert::TilingContext* context, ReduceOpInputParam& input,
                              ReduceTilingKey& key, ReduceOpTilingData* record);

template <typename Dag = void>
ge::graphStatus Tiling4ReduceOp(gert::TilingContext* context, ReduceOpInputParam& input,
                                ReduceTilingKey& key, ReduceOpTilingData* record = nullptr) {
  return TileReduction(context, input, key, record);
}

template <typename Dag = void>
ge::graphStatus Tiling4ReduceOp(gert::TilingContext* context, ReduceOpInputParam& input,
                                ReduceTilingKey& key, const ReduceOpCompileInfo*,
                                ReduceOpTilingData* record = nullptr) {
  return TileReduction(context, input, key, record);
}

}  // namespace stand_in

namespace ReduceOpTmpl {
inline namespace stand_in_readers {

ge::graphStatus GetInputDtype(gert::TilingContext* context, int32_t index, ge::DataType& type);
ge::graphStatus GetInputShape(gert::TilingContext* context, int32_t index,
                              std::vector<int64_t>& shape);
ge::graphStatus GetInputStride(gert::TilingContext* context, int32_t index,
                               std::vector<int64_t>& strides);
ge::graphStatus GetInputParam(gert::TilingContext* context, ReduceOpInputParam& input,
                              int32_t index, const ReduceTilingKey& = {});
ge::graphStatus GetInputParam(gert::TilingContext* context, ReduceOpInputParam& input,
                              int32_t index, int32_t axesIndex, int32_t outputIndex,
                              const ReduceTilingKey& = {});
ge::graphStatus ReadAxes(gert::TilingContext* context, int32_t index, std::vector<int64_t>& axes);

template <typename Element>
ge::graphStatus GetConstInputData(gert::TilingContext* context, int32_t index,
                                  std::vector<int64_t>& axes) {
  return ReadAxes(context, index, axes);
}

template <typename T, typename Count>
std::string VectorToString(const T* values, Count count) {
  std::ostringstream text;
  for (Count index = 0; index < count; ++index) text << (index == 0 ? "" : ", ") << values[index];
  return text.str();
}

template <typename T>
std::string VectorToString(const std::vector<T>& values) {
  return VectorToString(values.data(), values.size());
}

}  // namespace stand_in_readers
}  // namespace ReduceOpTmpl
}  // namespace Ops::Base

#define GEN_REDUCE_TILING_KEY(result, key, ...) \
  result = GET_TPL_TILING_KEY(key.patternID, key.loopARCount, key.loopInnerARCount, __VA_ARGS__)
