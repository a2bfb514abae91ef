// The steps of a tiling class, in the order in which they run.
#pragma once

#include "log/log.h"
#include "util/platform_util.h"
#include "util/shape_util.h"

namespace Ops::Base {

struct CompileInfoCommon {
  uint32_t aivNum;
  uint32_t aicNum;
  uint64_t ubSize;
  int32_t socVersion;
};

class TilingBaseClass {
 public:
  explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
  virtual ~TilingBaseClass() = default;

  // GRAPH_PARAM_INVALID means that another class should be tried.
  ge::graphStatus DoTiling() {
    if (auto status = GetShapeAttrsInfo()) return status;
    if (auto status = GetPlatformInfo()) return status;
    if (!IsCapable()) return ge::GRAPH_PARAM_INVALID;
    if (auto status = DoOpTiling()) return status;
    if (auto status = DoLibApiTiling()) return status;
    if (auto status = GetWorkspaceSize()) return status;
    if (auto status = PostTiling()) return status;
    return context_->SetTilingKey(GetTilingKey());
  }

 protected:
  virtual ge::graphStatus GetShapeAttrsInfo() = 0;
  virtual ge::graphStatus GetPlatformInfo() = 0;
  virtual bool IsCapable() = 0;
  virtual ge::graphStatus DoOpTiling() = 0;
  virtual ge::graphStatus DoLibApiTiling() = 0;
  virtual ge::graphStatus GetWorkspaceSize() = 0;
  virtual ge::graphStatus PostTiling() = 0;
  virtual uint64_t GetTilingKey() const = 0;

  gert::TilingContext* context_;
};

}  // namespace Ops::Base
