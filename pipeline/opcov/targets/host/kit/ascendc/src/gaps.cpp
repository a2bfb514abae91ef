#include "opcov/gaps.h"

#include <cstdio>

#include "acl/acl_rt.h"
#include "opcov/log_sink.h"
#include "tiling/tiling_api.h"

uint32_t opcov::host::Unsupported(const char* name) {
  std::printf("\n[opcov] not modelled: %s\n", name);
  throw NotModelled(std::string("opcov's host runtime does not have ") + name);
}

aclError aclsysGetVersionNum(char*, int32_t*) { return opcov::host::Unsupported(__func__); }

namespace AscendC {
namespace {

void AskForNoBuffers(const char* query, uint32_t& buffers, uint32_t& extraBytes) {
  OPCOV_LOG(kWarning, query, "host sets no buffers aside, so the tiling data is not the NPU's");
  buffers = extraBytes = 0;
}

}  // namespace

void GetPowerTmpBufferFactorSize(bool, bool, bool, uint32_t, uint32_t& buffers,
                                 uint32_t& extraBytes) {
  AskForNoBuffers(__func__, buffers, extraBytes);
}

void GetFmodTmpBufferFactorSize(uint32_t, uint32_t& buffers, uint32_t& extraBytes) {
  AskForNoBuffers(__func__, buffers, extraBytes);
}

}  // namespace AscendC

namespace matmul_tiling {

MatmulApiTilingBase::MatmulApiTilingBase() = default;
MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC&) {}
MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo&) {}
int32_t MatmulApiTilingBase::Accept() { return 0; }
int32_t MatmulApiTilingBase::Solve() {
  return opcov::host::Unsupported("matmul_tiling::GetTiling");
}

}  // namespace matmul_tiling
