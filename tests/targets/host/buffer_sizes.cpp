// Prints what the size queries answer. A refused query leaves the 1s.
#include <cstdio>

#include "tiling/tiling_api.h"

using namespace AscendC;

ge::Shape Of(const std::vector<int64_t>& dims) { return ge::Shape(dims); }

template <typename Query, typename... Arguments>
void Show(const char* name, Query query, const Arguments&... arguments) {
  uint32_t most = 1, least = 1;
  query(arguments..., most, least);
  std::printf("size %s %u %u\n", name, most, least);
}

int main() {
  const auto& chip = *platform_ascendc::PlatformAscendCManager::GetInstance();
  Show("asin", GetAsinMaxMinTmpSize, Of({1000}), 2, false);
  Show("asinh", GetAsinhMaxMinTmpSize, Of({8}), 4, false);
  Show("atan", GetAtanMaxMinTmpSize, Of({10, 100}), 4, false);
  Show("atan_of_nothing", GetAtanMaxMinTmpSize, Of({0}), 4, false);
  Show("log", GetLogMaxMinTmpSize, Of({1000}), 4, false);
  Show("power", GetPowerMaxMinTmpSize, Of({1000}), Of({1}), false, 4, false);
  Show("power_of_halves", GetPowerMaxMinTmpSize, Of({8}), Of({8}), false, 2, false);
  Show("power_of_integers", GetPowerMaxMinTmpSize, Of({1}), Of({100}), true, 4, false);
  Show("sum_along", GetReduceSumMaxMinTmpSize, Of({3, 128}), ge::DT_FLOAT, ReducePattern::AR, true,
       false);
  Show("sum_across", GetReduceSumMaxMinTmpSize, Of({8, 9}), ge::DT_FLOAT, ReducePattern::RA, true,
       false);
  Show("sum_of_integers", GetReduceSumMaxMinTmpSize, Of({3, 8}), ge::DT_INT32, ReducePattern::AR,
       true, false);
  Show("max", GetReduceMaxMaxMinTmpSize, Of({3, 64}), ge::DT_FLOAT, ReducePattern::AR, true, false);
  Show("broadcast", GetBroadCastMaxMinTmpSize, chip, Of({10, 1}), Of({10, 9}), 4, false);
  Show("broadcast_of_a_byte", GetBroadCastMaxMinTmpSize, chip, Of({1}), Of({40}), 1, false);
  Show("sort", GetSortMaxMinTmpSize, Of({33}), ge::DT_FLOAT, ge::DT_UINT32, false,
       SortConfig{SortType::RADIX_SORT, false, false, true});
  std::printf("size pairs %u %u\n", GetConcatTmpSize(chip, 64, 2), GetSortTmpSize(chip, 64, 2));
}
