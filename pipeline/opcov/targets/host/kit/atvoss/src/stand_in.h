#pragma once

#include <cstdio>

#include "acl/src/device.h"
#include "log/log.h"
#include "metadef/src/op_host.h"

namespace Ops::Base {

// Lets the reader of a unit test's output tell that the case asserted on the stand-in's decisions.
inline void AnnounceStandIn() {
  opcov::host::NoteStandIn();
  static const bool wanted = opcov::host::Switch("OPCOV_HOST_ANNOUNCE_STAND_IN") != nullptr;
  if (wanted) std::puts("\n[opcov] stand-in tiler");
}

// One block, and the workspace that the real tilers ask for.
inline ge::graphStatus LaunchOneBlock(gert::TilingContext* context) {
  size_t* workspace = context->GetWorkspaceSizes(1);
  OP_CHECK_NULL_WITH_CONTEXT(context, workspace);
  *workspace = 16 << 20;
  return context->SetBlockDim(1);
}

}  // namespace Ops::Base
