// SIMT kernels. Each CHECK copies 256 floats from a to b, and has a fault if it is told to.
#include "test_kernel.h"

#define PARAMETERS float *a, float *b, bool faulty, float *shared
#define ARGUMENTS (float*)arguments[0], (float*)arguments[1], NUMBER(2)
#define CHECK(name)                                                                       \
  __simt_vf__ void name##_vf(PARAMETERS);                                                 \
  KERNEL(name) {                                                                          \
    TPipe pipe;                                                                           \
    asc_vf_call<name##_vf>(dim3(256), ARGUMENTS, (float*)Local<float>(256).GetPhyAddr()); \
  }                                                                                       \
  __simt_vf__ void name##_vf(PARAMETERS)

static const uint32_t& i = threadIdx.x;

CHECK(race_missing_barrier) {
  shared[i] = 0;
  asc_syncthreads();
  shared[i] = a[255 - i];  // other
  if (!faulty) asc_syncthreads();
  b[i] = shared[255 - i];  // here
}

CHECK(race_overwritten_too_soon) {
  shared[i] = a[(i + 255) % 256];
  asc_syncthreads();
  if (i < 255) b[i] = shared[i + 1];  // here
  if (i == 255) b[i] = a[i];
  if (!faulty) asc_syncthreads();
  shared[i] += 1;  // other
}

CHECK(race_lost_update) {
  if (i == 0) *shared = 0;
  asc_syncthreads();
  if (faulty) *shared += 1;  // here, and the other
  if (!faulty) asc_atomic_add(shared, 1.0f);
  asc_syncthreads();
  b[i] = a[i] + 256 - *shared;
}

// A thread waits for one that runs later.
CHECK(race_flag_without_fence) {
  auto* flag = reinterpret_cast<uint32_t*>(shared + 1);
  if (i == 0) *flag = 0;
  if (i == 0) *shared = 7;
  asc_syncthreads();
  if (i == 64) {
    *shared = 0;  // other
    if (!faulty) asc_threadfence();
    asc_atomic_add(flag, 1u);
  }
  while (i == 0 && asc_atomic_add(flag, 0u) == 0) continue;
  b[i] = a[i] + (i == 0 ? *shared : 0);  // here
}

CHECK(sync_barrier_in_branch) {
  if (i < 200 || !faulty) asc_syncthreads();  // here
  b[i] = a[i];
}

CHECK(bounds_one_too_many) {
  b[i] = a[i];
  if (i + 1 < 256 + faulty) shared[i] = a[i + 1];  // here
}

// g++ would write the result of the call straight to memory, unseen.
CHECK(bounds_returned_struct) {
  b[i] = a[i];
  const uint32_t at = i + faulty;
  reinterpret_cast<half*>(shared)[256 + at] = __float2half_rz(a[i]);  // here
}

CHECK(uninitialised_inactive_lane) {
  float value = 0;
  if (i % 32 < 16) value = asc_shfl_down(1.0f, 1);  // here
  b[i] = a[i] * (i % 32 < 15 + faulty ? value : 1);
}

CHECK(alignment_atomic) {
  if (i < 2) shared[i] = 0;
  asc_syncthreads();
  asc_atomic_or(reinterpret_cast<uint32_t*>(reinterpret_cast<char*>(shared) + faulty), 1u);  // here
  b[i] = a[i];
}

CHECK(launch_wide_atomic_in_buffer) {
  if (i < 2) shared[i] = 0;
  asc_syncthreads();
  if (faulty) asc_atomic_add(reinterpret_cast<int64_t*>(shared), 1);  // here
  b[i] = a[i];
}

template <int bound>
__simt_vf__ LAUNCH_BOUND(bound) inline void Bounded(float* a, float* b, bool) {
  if (i < 256) b[i] = a[i];
}
#define CHECK_LAUNCH(name) KERNEL(name)

CHECK_LAUNCH(launch_beyond_bound) {
  Simt::VF_CALL<Bounded<300>>(Simt::Dim3{300u + 4 * uint32_t(NUMBER(2))}, ARGUMENTS);  // here
}

CHECK_LAUNCH(launch_beyond_core) {
  asc_vf_call<Bounded<2048>>(dim3(2048, 1 + NUMBER(2)), ARGUMENTS);  // here
}

__simt_vf__ void CopyOut(float* from, float* to) { to[i] = from[i]; }  // here
CHECK_LAUNCH(sync_threads_before_copy) {
  TPipe pipe;
  const auto x = Local<float>(256);
  DataCopy(x, GLOBAL(float, 0), 256);  // other
  if (!NUMBER(2)) Sync<HardEvent::MTE2_V>();
  asc_vf_call<CopyOut>(dim3(256), (float*)x.GetPhyAddr(), (float*)arguments[1]);
}

__simt_vf__ void Places(int32_t* out) {
  using namespace Simt;
  const uint32_t row = (Simt::GetBlockIdx() * GetThreadNum<2>() + GetThreadIdx<2>()) * blockDim.y;
  const uint32_t at = (row + threadIdx.y) * GetThreadNum() + GetThreadIdx();
  asc_syncthreads();
  out[at] = gridDim.x * 10000 + blockIdx.x * 1000 + threadIdx.z * 100 + threadIdx.y * 10 + i;
}
KERNEL(places) { asc_vf_call<Places>(dim3(5, 4, 3), (int32_t*)arguments[0]); }

__simt_vf__ void Tally(const int32_t* at, int32_t* any, int32_t* counts, uint32_t size) {
  for (uint32_t n = blockIdx.x * blockDim.x + i; n < size; n += gridDim.x * blockDim.x) {
    any[at[n]] = n;
    Simt::AtomicAdd(counts + at[n], 1);
  }
}
KERNEL(scatter) {
  asc_vf_call<Tally>(dim3(96), (int32_t*)arguments[0], (int32_t*)arguments[1],
                     (int32_t*)arguments[2], NUMBER(3));
}

// Only the shape of the code tells which lanes meet next.
__simt_vf__ void Parted(int32_t* out) {
  for (uint32_t round = 0; round <= i % 2; ++round) out[i] = asc_reduce_add(1);
  out[i] += asc_reduce_add(1);
}
KERNEL(parted) { asc_vf_call<Parted>(dim3(32), (int32_t*)arguments[0]); }
