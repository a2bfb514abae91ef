#include <gtest/gtest.h>

#include <optional>

#include "../../../../op_host/arch35/cumsum_tiling.h"
#include "tiling_case_executor.h"

namespace {

optiling::CumsumChip chip = {64, 256 * 1024, 256, 32};

std::optional<TilingInfo> Tile(int64_t rows, int64_t columns, ge::DataType type, int64_t* axis) {
  using Para = gert::TilingContextPara;
  const Para::TensorDescription values = {{{rows, columns}, {rows, columns}}, type, ge::FORMAT_ND};
  const auto off = Ops::Math::AnyValue::CreateFrom(false);
  const Para para("Cumsum", {values, {{{1}, {1}}, ge::DT_INT64, ge::FORMAT_ND, true, axis}},
                  {values}, {Para::OpAttr("exclusive", off), Para::OpAttr("reverse", off)}, &chip);
  TilingInfo info;
  if (!ExecuteTiling(para, info)) return {};
  return info;
}

TEST(CumsumTiling, SpreadsManyRowsOverEveryCore) {
  int64_t axis = -1;
  EXPECT_EQ(Tile(4096, 128, ge::DT_FLOAT, &axis).value().blockNum, chip.cores);
}

TEST(CumsumTiling, GivesIntegersAKernelOfTheirOwn) {
  int64_t axis = 0;
  EXPECT_NE(Tile(8, 8, ge::DT_INT32, &axis).value().tilingKey,
            Tile(8, 8, ge::DT_FLOAT, &axis).value().tilingKey);
}

TEST(CumsumTiling, RefusesAnAxisThatIsNotConstant) {
  EXPECT_FALSE(Tile(8, 8, ge::DT_FLOAT, nullptr).has_value());
}

}  // namespace
