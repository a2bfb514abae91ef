// Each kernel takes two inputs, an output and their number of floats.
#include "test_kernel.h"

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
