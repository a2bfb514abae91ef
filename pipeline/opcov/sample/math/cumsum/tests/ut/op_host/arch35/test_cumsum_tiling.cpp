#include <gtest/gtest.h>

#include "../../../../op_host/arch35/cumsum_tiling.h"
#include "node.h"

namespace {

constexpr optiling::CumsumChip kChip = {64, 256 * 1024, 256, 32};

std::optional<sample::Tiling> Tile(const sample::Dims& shape, ge::DataType type, int64_t* axis) {
  const sample::Operand values = {shape, type};
  return sample::Tile({"Cumsum", {values, {{1}, ge::DT_INT64, axis}}, {values}, {false, false}},
                      &kChip);
}

TEST(CumsumTiling, SpreadsManyRowsOverEveryCore) {
  int64_t axis = -1;
  EXPECT_EQ(Tile({4096, 128}, ge::DT_FLOAT, &axis).value().cores, kChip.cores);
}

TEST(CumsumTiling, GivesIntegersAKernelOfTheirOwn) {
  int64_t axis = 0;
  EXPECT_NE(Tile({8, 8}, ge::DT_INT32, &axis).value().key,
            Tile({8, 8}, ge::DT_FLOAT, &axis).value().key);
}

TEST(CumsumTiling, RefusesAnAxisThatIsNotConstant) {
  EXPECT_FALSE(Tile({8, 8}, ge::DT_FLOAT, nullptr));
}

}  // namespace
