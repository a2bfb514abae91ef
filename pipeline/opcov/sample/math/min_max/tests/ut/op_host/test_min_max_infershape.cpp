#include <gtest/gtest.h>

#include "node.h"

using sample::Dims;

static Dims Infer(const Dims& axes, bool keepDims) {
  return sample::InferFirstOutput({"MinMax", {{{2, 3, 4}}}, {{}, {}}, {axes, keepDims}}).value();
}

TEST(MinMaxShape, DropsReducedAxes) { EXPECT_EQ(Infer({0, -1}, false), Dims({3})); }

TEST(MinMaxShape, KeepsReducedAxesOnRequest) { EXPECT_EQ(Infer({1}, true), Dims({2, 1, 4})); }
