#pragma once

namespace opcov::host {

void LoadVendorPackages();
// Keeps this process from loading any.
void IgnoreVendorPackages();

}  // namespace opcov::host
