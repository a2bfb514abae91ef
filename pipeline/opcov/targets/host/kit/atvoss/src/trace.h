#pragma once

#include <cstdio>

#include "acl/src/device.h"

namespace Ops::Base {

// Lets the reader of a unit test's output tell that the case asserted on the stand-in's decisions.
inline void AnnounceStandIn() {
  static const bool wanted = opcov::host::Switch("OPCOV_HOST_ANNOUNCE_STAND_IN") != nullptr;
  if (wanted) std::puts("\n[opcov] stand-in tiler");
}

}  // namespace Ops::Base
