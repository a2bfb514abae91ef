#include "opcov/gaps.h"

#include <cstdio>

#include "acl/acl_rt.h"
#include "tiling/tiling_api.h"

uint32_t opcov::host::Unsupported(const char* name) {
  std::printf("\n[opcov] not modelled: %s\n", name);
  throw NotModelled(std::string("opcov's host runtime does not have ") + name);
}

aclError aclsysGetVersionNum(char*, int32_t*) { return opcov::host::Unsupported(__func__); }

uint32_t AscendC::Lacks(const char* name) { return opcov::host::Unsupported(name); }

namespace matmul_tiling {

MatmulApiTilingBase::MatmulApiTilingBase() = default;
MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC&) {}
MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo&) {}
int32_t MatmulApiTilingBase::Accept() { return 0; }
int32_t MatmulApiTilingBase::Solve() {
  return opcov::host::Unsupported("matmul_tiling::GetTiling");
}

}  // namespace matmul_tiling
