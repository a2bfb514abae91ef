#include "library/temporaries.h"

#include <algorithm>

#include "opcov/ascendc/queues.h"

namespace opcov::aicore {

LocalView TemporaryOf(const LocalView* given, size_t needed) {
  if (needed == 0 || !IsChip(Chip::k910B)) return {};
  const LocalView temporary = given ? *given : FreeSpace();
  if (temporary.at != nullptr && temporary.bytes < needed) {
    Report(Kind::kLaunch, "it needs at least %zu bytes %s, and there are %u", needed,
           given ? "in its temporary buffer" : "free in the unified buffer", temporary.bytes);
  }
  return temporary;
}

void ClobberAround(char* at, int64_t bytes, const char* result, int64_t resultBytes) {
  if (at == nullptr) return;
  RequireAligned(at, kBlockBytes, "sharedTmpBuffer");
  bytes = std::min<int64_t>(bytes, Remaining(at));
  const int64_t begin = int64_t{OffsetInUnifiedBuffer(result)} - OffsetInUnifiedBuffer(at);
  const int64_t after = std::clamp<int64_t>(begin + resultBytes, 0, bytes);
  Clobber(at, std::clamp<int64_t>(begin, 0, bytes));
  Clobber(at + after, bytes - after);
}

}  // namespace opcov::aicore
