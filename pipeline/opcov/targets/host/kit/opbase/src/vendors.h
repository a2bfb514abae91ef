#pragma once

namespace opcov::host {

// Keeps this process from loading the tiling libraries of installed vendor packages.
void IgnoreVendorPackages();

}  // namespace opcov::host
