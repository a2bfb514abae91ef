// A kernel's gtests as upstream writes them, for the sample's Blend.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include "../../../op_kernel/blend.cpp"
#include "tikicpulib.h"

// As tests do for what upstream's CPU mode lacks.
static inline unsigned long long __mul_i32toi64(unsigned a, unsigned b) { return 1ULL * a * b; }
static_assert(AscendC::CeilDiv(65537 + 4, 2) == 3, "the matmul headers' takes 16 bits");

static float Blended(int64_t allocated, int64_t elements) {
  float* tensors[3];
  for (int i = 0; i < 3; ++i) {
    tensors[i] = static_cast<float*>(AscendC::GmAlloc((i < 2 ? elements : allocated) * 4));
    std::fill_n(tensors[i], allocated, 4 * i);
  }
  BlendTiling tiling{elements, 64, 32, WEIGHT};
  ICPU_SET_TILING_KEY(0);
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(blend<false>, 2, (uint8_t*)tensors[0], (uint8_t*)tensors[1], (uint8_t*)tensors[2],
              nullptr, (uint8_t*)&tiling);
  const float last = tensors[2][allocated - 1];
  for (float* tensor : tensors) AscendC::GmFree(tensor);
  return last;
}

TEST(Kernel, IsRight) { EXPECT_EQ(Blended(100, 100), 1); }

TEST(Kernel, OwnsItsWholeWorkspace) {
  uint8_t workspace[32];
  EXPECT_EQ(AscendC::GetUserWorkspace(workspace), workspace);
}

TEST(Kernel, IsWrong) { EXPECT_EQ(Blended(100, 100), 2); }

TEST(Kernel, Overruns) { Blended(90, 100); }

TEST(Kernel, RunsItsScript) {
  ASSERT_EQ(system("cd ../../../../math/blend/tests/ut/op_kernel && python3 make.py numpy"), 0);
  EXPECT_TRUE(std::ifstream("../../../../math/blend/tests/ut/op_kernel/made.bin"));
}

TEST(Kernel, NeedsAModule) {
  system("python3 ../../../../math/blend/tests/ut/op_kernel/make.py no_such_module");
}
