// Runs an operator's tiling.
#pragma once

#include <memory>

#include "graph/ge_error_codes.h"
#include "tiling_context_faker.h"

struct TilingInfo {
  int64_t tilingKey = -1;
  size_t blockNum = 0;
  std::vector<int64_t> workspaceSizes;
  std::unique_ptr<uint8_t[]> tilingData;
  size_t tilingDataSize = 0;
};

// False if the operator refuses the node.
bool ExecuteTiling(const gert::TilingContextPara& para, TilingInfo& info);

// `words` is the tiling data as 64-bit numbers, each followed by a space.
void ExecuteTestCase(const gert::TilingContextPara& para, ge::graphStatus status, uint64_t key = 0,
                     const std::string& words = "", const std::vector<size_t>& workspaces = {});
