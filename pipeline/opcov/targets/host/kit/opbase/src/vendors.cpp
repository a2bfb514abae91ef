// Loads the tiling libraries of the installed vendor packages, in the toolkit's order.
#include "opbase/src/vendors.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>

#include "acl/src/device.h"
#include "opbase/src/plan.h"

namespace opcov::host {
namespace {

bool vendorsIgnored = false;

void LoadEach(const std::string& prefix, const std::string& list, char separator) {
  for (size_t begin = 0, end; begin < list.size(); begin = end + 1) {
    end = std::min(list.find(separator, begin), list.size());
    const std::string library =
        prefix + list.substr(begin, end - begin) + "/op_impl/ai_core/tbe/op_tiling/liboptiling.so";
    if (access(library.c_str(), F_OK) == 0 && dlopen(library.c_str(), RTLD_NOW) == nullptr) {
      Stop("cannot load a vendor's tiling: %s. Build and install the package again.", dlerror());
    }
  }
}

std::string LoadPriority(const std::string& vendors) {
  char names[4096] = "";
  if (FILE* config = std::fopen((vendors + "config.ini").c_str(), "r")) {
    if (std::fscanf(config, " load_priority=%4095[^\r\n]", names) != 1) names[0] = '\0';
    std::fclose(config);
  }
  return names;
}

bool LoadAllVendors() {
  if (vendorsIgnored) return false;
  if (const char* paths = Switch("ASCEND_CUSTOM_OPP_PATH")) LoadEach("", paths, ':');
  if (const char* opp = Switch("ASCEND_OPP_PATH")) {
    const std::string vendors = std::string(opp) + "/vendors/";
    LoadEach(vendors, LoadPriority(vendors), ',');
  }
  return true;
}

}  // namespace

void IgnoreVendorPackages() { vendorsIgnored = true; }

void LoadVendorTiling() { [[maybe_unused]] static const bool loaded = LoadAllVendors(); }

}  // namespace opcov::host
