// Each kernel takes two inputs, an output and their number of floats.
#include "test_kernel.h"

KERNEL(add_in_registers) {
  TPipe pipe;
  const uint32_t count = NUMBER(3) / GetBlockNum(), first = GetBlockIdx() * count;
  const auto sums = Fetch(GLOBAL(float, 0)[first], count);
  auto* a = (float*)sums.GetPhyAddr();
  auto* b = (float*)Fetch(GLOBAL(float, 1)[first], count).GetPhyAddr();
  __VEC_SCOPE__ {
    Reg::RegTensor<float> x, y;
    for (uint32_t left = count, i = 0; left > 0; i += GetVecLen() / sizeof(float)) {
      Reg::MaskReg mask = Reg::UpdateMask<float>(left);
      Reg::LoadAlign(x, a + i);
      Reg::LoadAlign(y, b + i);
      Reg::Add(x, x, y, mask);
      Reg::StoreAlign(a + i, x, mask);
    }
  }
  Deliver(GLOBAL(float, 2)[first], sums, count);
}

#define EACH_ELEMENT(name)                                                                   \
  __simt_vf__ void name##_vf(float* a, float* b, float* out, uint32_t count, float* shared); \
  KERNEL(name) {                                                                             \
    TPipe pipe;                                                                              \
    asc_vf_call<name##_vf>(dim3(kThreads), (float*)arguments[0], (float*)arguments[1],       \
                           (float*)arguments[2], NUMBER(3),                                  \
                           (float*)Local<float>(kThreads).GetPhyAddr());                     \
  }                                                                                          \
  __simt_vf__ void name##_vf(float* a, float* b, float* out, uint32_t count, float* shared)
#define LOOP \
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)

constexpr uint32_t kThreads = 1024;

EACH_ELEMENT(add) { LOOP out[i] = a[i] + b[i]; }

// Neighbouring elements of the output come from different cores.
EACH_ELEMENT(transpose) { LOOP out[i % kThreads * (count / kThreads) + i / kThreads] = a[i]; }

// Every thread waits twice for each element.
EACH_ELEMENT(reverse_rows) {
  LOOP {
    shared[threadIdx.x] = a[i];
    asc_syncthreads();
    out[i] = shared[kThreads - 1 - threadIdx.x];
    asc_syncthreads();
  }
}
