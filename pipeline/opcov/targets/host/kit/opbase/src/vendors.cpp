// Loads the tiling and shape inference of the installed vendor packages, in the toolkit's order.
#include "opbase/src/vendors.h"

#include <dlfcn.h>

#include <cstdio>
#include <filesystem>
#include <string>

#include "acl/src/device.h"

namespace opcov::host {
namespace {

bool vendorsIgnored = false;

void LoadLibrary(const std::filesystem::path& library) {
  std::error_code absent;
  if (std::filesystem::exists(library, absent) && dlopen(library.c_str(), RTLD_NOW) == nullptr) {
    Stop("cannot load a vendor's library: %s. Build and install the package again.", dlerror());
  }
}

void LoadPackage(const std::filesystem::path& package) {
  LoadLibrary(package / "op_impl/ai_core/tbe/op_tiling/liboptiling.so");
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(package / "op_proto/lib/linux", absent)) {
    if (entry.path().extension() == ".so") LoadLibrary(entry.path());
  }
}

void LoadEach(const std::string& prefix, const std::string& list, char separator) {
  for (size_t begin = 0, end; begin < list.size(); begin = end + 1) {
    end = std::min(list.find(separator, begin), list.size());
    LoadPackage(prefix + list.substr(begin, end - begin));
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

void LoadVendorPackages() { [[maybe_unused]] static const bool loaded = LoadAllVendors(); }

}  // namespace opcov::host
