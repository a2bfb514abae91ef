// The toolkit's tiling for element-wise operators. It is not scored, so it is only sketched.
#pragma once

#include "atvoss/util/dag.h"
#include "log/log.h"
#include "util/math_util.h"
#include "util/platform_util.h"
#include "util/shape_util.h"

namespace Ops::Base {

class BroadcastTiling {
 public:
  explicit BroadcastTiling(gert::TilingContext* context) noexcept;
  ~BroadcastTiling();

  ge::graphStatus DoTiling();
  // 1 when all inputs have the output's shape, otherwise 2.
  uint64_t GetSchMode() const { return mode_; }

 private:
  gert::TilingContext* context_;
  uint64_t mode_ = 0;
};

template <typename Dag>
using BroadcastBaseTiling = BroadcastTiling;

uint64_t EncodeTilingKey(std::initializer_list<uint64_t> choices);

}  // namespace Ops::Base

#define GET_TPL_TILING_KEY(...) Ops::Base::EncodeTilingKey({__VA_ARGS__})
