#include <gtest/gtest.h>

#include "infershape_case_executor.h"

using Dims = std::vector<int64_t>;
using Ops::Math::AnyValue;
using Para = gert::InfershapeContextPara;

static void ExpectShape(const Dims& axes, bool keepDims, const Dims& expected) {
  const Para::TensorDescription output = {{}, ge::DT_FLOAT, ge::FORMAT_ND};
  Para para("MinMax", {{{{2, 3, 4}, {2, 3, 4}}, ge::DT_FLOAT, ge::FORMAT_ND}}, {output, output},
            {Para::OpAttr("axes", AnyValue::CreateFrom(axes)),
             Para::OpAttr("keep_dims", AnyValue::CreateFrom(keepDims))});
  ExecuteTestCase(para, ge::GRAPH_SUCCESS, {expected, expected});
}

TEST(MinMaxShape, DropsReducedAxes) { ExpectShape({0, -1}, false, {3}); }

TEST(MinMaxShape, KeepsReducedAxesOnRequest) { ExpectShape({1}, true, {2, 1, 4}); }
