// Each kernel makes b, of 256 floats, from a. It is faulty if its third argument says so, and
// otherwise a correct look-alike. Comments mark the lines that a finding must name.
#include "test_kernel.h"

#define CHECK(name)                                                                       \
  void name##Body(TPipe& pipe, GlobalTensor<float> a, GlobalTensor<float> b, bool faulty, \
                  GlobalTensor<float> work);                                              \
  KERNEL(name) {                                                                          \
    TPipe pipe;                                                                           \
    name##Body(pipe, GLOBAL(float, 0), GLOBAL(float, 1), NUMBER(2), GLOBAL(float, 3));    \
  }                                                                                       \
  void name##Body(TPipe& pipe, GlobalTensor<float> a, GlobalTensor<float> b, bool faulty, \
                  GlobalTensor<float> work)

constexpr uint32_t N = 256;

CHECK(launch_buffers) {
  Deliver(b, Fetch(a, N), N);
  TQue<TPosition::VECIN, 1> rest;
  pipe.InitBuffer(rest, 1, (192 << 10) - N * 4 + faulty);  // here
}

CHECK(launch_spare_buffer) {
  Deliver(b, Fetch(a, N), N);
  TBuf<> spare;
  pipe.InitBuffer(spare, 192 << 10);
  if (faulty) spare.Get<float>();  // here
}

CHECK(launch_rows) {
  const auto x = Fetch(a, N);
  DataCopy(b, x, {uint16_t(faulty ? 4096 : 32), 1, 0, 0});  // here
}

CHECK(bounds_write) {
  const auto x = Fetch(a, N);
  DataCopy(b, x, N - 8);
  PipeBarrier<PIPE_MTE3>();
  // A copy in blocks may run into an allocation's padding, and an exact one may not.
  if (faulty) DataCopyPad(b[N - 7], x, {1, 32, 0, 0, 0});  // here
  if (!faulty) DataCopy(b[N - 7], x, 8);
  PipeBarrier<PIPE_MTE3>();
  DataCopy(b[N - 8], x[N - 8], 8);
}

CHECK(bounds_runaway) {
  InitOutput(work, faulty ? 1 << 24 : N, 0.0f);  // here
  PipeBarrier<PIPE_ALL>();
  Deliver(b, Fetch(a, N), N);
}

CHECK(bounds_read) {
  const auto x = Local<float>(N + 8);
  DataCopy(x, a[faulty ? 1 : 0], N + 8);  // here
  Deliver(b, x, N);
}

CHECK(bounds_buffer) {
  const auto x = Fetch(a, N), y = Local<float>(N - 8 * faulty);
  Adds(y, x, 0.0f, N);  // here
  Deliver(b, y, N);
}

// Freeing early, and again later, is harmless until the buffer is filled anew.
CHECK(bounds_freed) {
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, faulty ? 1 : 2, N * 2);
  const auto y = Local<float>(N);
  for (uint32_t at = 0; at < N; at += N / 2) {
    auto x = queue.AllocTensor<float>();
    DataCopy(x, a[at], N / 2);  // other
    queue.EnQue(x);
    x = queue.DeQue<float>();
    queue.FreeTensor(x);
    Adds(y[at], x, 0.0f, N / 2);  // here
    if (!faulty) queue.FreeTensor(x);
  }
  Deliver(b, y, N);
}

CHECK(bounds_pointer) {
  for (uint32_t i = 0; i < N + faulty; ++i) b.GetPhyAddr(0)[i] = a.GetPhyAddr()[i % N];  // here
}

CHECK(bounds_local_pointer) {
  const auto x = Fetch(a, N), next = Fetch(a, N);
  reinterpret_cast<float*>(x.GetPhyAddr())[faulty ? N : 0] = next(0);  // here
  Deliver(b, x, N);
}

CHECK(bounds_null) {
  Deliver(b, Fetch(a, N), N);
  *(faulty ? nullptr : work.GetPhyAddr(0)) = 1;  // here
}

constexpr __gm__ float kOnes[8] = {1, 1, 1, 1, 1, 1, 1, 1};

CHECK(bounds_own_table) {
  GlobalTensor<float> table;
  table.SetGlobalBuffer(const_cast<float*>(kOnes));
  const auto x = Fetch(a, N), ones = Local<float>(8);
  DataCopy(ones, table[faulty << 28], 8);  // here
  Sync<HardEvent::MTE2_V>();
  Mul(x, x, ones, 8);
  Deliver(b, x, N);
}

CHECK(alignment_vector) {
  const auto x = Fetch(a, N);
  Adds(x[faulty ? 4 : 8], x[faulty ? 4 : 8], 0.0f, 8);  // here
  Deliver(b, x, N);
}

CHECK(uninitialised_lanes) {
  const auto x = Local<float>(N + 64), y = Local<float>(N + 64);
  DataCopy(x, a, faulty ? N - 8 : N);
  Sync<HardEvent::MTE2_V>();
  Adds(y, x, 0.0f, N + 64);  // here
  Deliver(b, y, N);
}

CHECK(uninitialised_times_zero) {
  const auto x = Fetch(a, N), y = Local<float>(N);
  if (faulty) Muls(y, y, 0.0f, N);  // here
  if (!faulty) ShiftLeft(y.ReinterpretCast<int32_t>(), y.ReinterpretCast<int32_t>(), 32, N);
  Add(y, y, x, N);
  Deliver(b, y, N);
}

CHECK(uninitialised_address) {
  const auto x = Fetch(a, N);
  const int32_t index = Local<int32_t>(8).GetValue(0);  // here
  x.SetValue(faulty ? index : 0, x.GetValue(0));
  Deliver(b, x, N);
}

CHECK(uninitialised_branch) {
  const auto x = Fetch(a, N);
  if (Local<int32_t>(8)(0) != 0) x(1) = x(faulty ? 2 : 1);  // here
  Deliver(b, x, N);
}

CHECK(uninitialised_sum) {
  const auto x = Fetch(a, N), zeros = Local<float>(N);
  Duplicate(zeros, 0.0f, N);
  if (!faulty) Deliver(b, zeros, N);
  SetAtomicAdd<float>();
  DataCopy(b, x, N);  // here
  SetAtomicNone();
}

// The call also reads lanes that nobody wrote and that do no harm.
CHECK(uninitialised_second_source) {
  const auto x = Local<float>(N + 8), y = Local<float>(N + 8);
  DataCopy(x, a, N);
  Duplicate(y, 0.0f, N - 8 * faulty);
  Sync<HardEvent::MTE2_V>();
  Add(x, x, y, N + 8);  // here
  Deliver(b, x, N);
}

// Zeros are to stay zeros. No poison equals a value of `a`, but real garbage may.
CHECK(uninitialised_comparison) {
  const auto x = Local<float>(N + 64), zeros = Local<float>(N + 64);
  const auto bits = Local<uint8_t>(64);
  DataCopy(x, a, N);
  Duplicate(zeros, 0.0f, N - 8 * faulty);
  Sync<HardEvent::MTE2_V>();
  Compare(bits, x, zeros, CMPMODE::NE, N + 64);  // here
  Select(x, bits, x, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, N);
  Deliver(b, x, N);
}

// The look-alike compares sound values that have the bits of a poison.
CHECK(uninitialised_comparison_with_scalar) {
  const auto x = Fetch(a, N), keys = Local<float>(N + 64);
  const auto bits = Local<uint8_t>(64);
  if (!faulty) Duplicate(keys.ReinterpretCast<int32_t>(), 0x7B7B7B7B, N);
  CompareScalar(bits, keys, 5.0f, CMPMODE::NE, N + 64);  // here
  Select(x, bits, x, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, N);
  Deliver(b, x, N);
}

CHECK(unwritten_tail) {
  const auto x = Fetch(a, N);
  DataCopy(b, x, N - faulty);  // here
}

CHECK(sync_read_after_write) {
  const auto x = Local<float>(N);
  DataCopy(x, a, N);  // other
  if (!faulty) Sync<HardEvent::MTE2_V>();
  Adds(x, x, 0.0f, N);  // here
  Deliver(b, x, N);
}

CHECK(sync_write_after_read) {
  const auto x = Local<float>(8);
  for (uint32_t i = 0; i < N; i += 8) {
    DataCopy(x, a[i], 8);  // other
    Sync<HardEvent::MTE2_MTE3>();
    DataCopy(b[i], x, 8);  // here
    if (!faulty) Sync<HardEvent::MTE3_MTE2>();
  }
}

CHECK(sync_discarded_lanes) {
  const auto x = Fetch(a, N), y = Local<float>(N + 8);
  DataCopy(y[faulty ? 0 : N], a, 8);  // other
  Adds(y[8], x[8], 0.0f, N - 8);
  if (!faulty) Adds(y, x, 0.0f, 8);
  Adds(y, y, 0.0f, N + 8 * !faulty);  // here
  Deliver(b, y, N);
}

CHECK(sync_endless_wait) {
  Deliver(b, Fetch(a, N), N);
  SetFlag<HardEvent::V_MTE2>(faulty);
  WaitFlag<HardEvent::V_MTE2>(0);  // here
}

CHECK(sync_no_free_buffer) {
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, 2, 32);
  for (int i = 0; i < 2 + faulty; ++i) queue.AllocTensor<float>();  // here
  Deliver(b, Fetch(a, N), N);
}

CHECK(sync_lost_event_ids) {
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, 1, 32);
  for (int i = 0; i < 9; ++i) {
    auto x = queue.AllocTensor<float>();
    queue.FreeTensor(x);
    if (faulty) queue.FreeTensor(x);  // here
  }
  Deliver(b, Fetch(a, N), N);
}

CHECK(sync_endless_loop) {
  Deliver(b, Fetch(a, N), N);
  for (uint8_t i = 0; i < 255 + faulty;) ++i;  // here
}

CHECK(sync_turns_never_begun) {
  auto shared = GlobalAt<int32_t>(const_cast<float*>(work.GetPhyAddr()));
  auto own = Local<int32_t>(16);
  if (!faulty) InitDetermineComputeWorkspace(shared, own);
  WaitPreBlock(shared, own);  // here
  Deliver(b, Fetch(a, N), N);
}

// The rest run on two cores.
CHECK(sync_lone_barrier) {
  if (GetBlockIdx() == 0) Deliver(b, Fetch(a, N), N);
  if (GetBlockIdx() == 0 || !faulty) SyncAll();  // here
}

CHECK(race_overlapping_tails) {
  const uint32_t start = GetBlockIdx() * (N / 2 - 8);
  const auto x = Fetch(a[start], N / 2 + 8);
  if (faulty && GetBlockIdx() == 0) x(N / 2) = -1;
  PipeBarrier<PIPE_ALL>();
  DataCopy(b[start], x, N / 2 + 8);  // here, other
}

CHECK(race_no_barrier) {
  const uint32_t mine = GetBlockIdx() * N / 2, theirs = N / 2 - mine;
  const auto x = Fetch(a[mine], N / 2);
  DataCopy(work[mine], x, N / 2);  // other
  PipeBarrier<PIPE_ALL>();
  if (!faulty) SyncAll();
  DataCopy(x, work[theirs], N / 2);  // here
  Deliver(b[theirs], x, N / 2);
}

// The first core's own atomic comes between its zeros and the second core's atomic.
CHECK(race_zeros_under_atomics) {
  const auto x = Fetch(a, N), zeros = Local<float>(N);
  Muls(x, x, 0.5f, N);
  Duplicate(zeros, 0.0f, N);
  PipeBarrier<PIPE_ALL>();
  if (GetBlockIdx() == 0) DataCopy(b, zeros, N);  // other
  PipeBarrier<PIPE_ALL>();
  if (!faulty) SyncAll();
  SetAtomicAdd<float>();
  DataCopy(b, x, N);  // here
  SetAtomicNone();
}

CHECK(race_flag_on_another_pipe) {
  const uint32_t mine = GetBlockIdx() * N / 2, theirs = N / 2 - mine;
  const auto x = Fetch(a[mine], N / 2), y = Local<float>(N / 2);
  DataCopy(work[mine], x, N / 2);  // other
  faulty ? CrossCoreSetFlag<0, PIPE_V>(0) : CrossCoreSetFlag<0, PIPE_MTE3>(0);
  CrossCoreWaitFlag(0);
  DataCopy(y, work[theirs], N / 2);  // here
  Deliver(b[theirs], y, N / 2);
}

CHECK(race_polled_flag) {
  if (GetBlockIdx() == 0) {
    DataCopy(work, Fetch(a, N), N);  // other
    PipeBarrier<PIPE_ALL>();
    work.SetValue(N, 1);
    return;
  }
  while (!faulty && work.GetValue(N) != 1) continue;
  const auto x = Local<float>(N);
  DataCopy(x, work, N);  // here
  Deliver(b, x, N);
}

CHECK(race_cache_line) {
  const uint32_t split = faulty ? N / 2 + 1 : N / 2;
  const uint32_t begin = GetBlockIdx() ? split : 0, end = GetBlockIdx() ? N : split;
  for (uint32_t i = begin; i < end; ++i) b.SetValue(i, a.GetValue(i));  // here, other
}

// These two rely on the compiler's automatic synchronisation.
CHECK(scalar_after_copy) {
  const auto x = Local<float>(N);
  DataCopy(x, a, N);
  for (uint32_t i = 0; i < N; ++i) b.SetValue(i, x.GetValue(i));
}

CHECK(vector_after_vector) {
  const auto x = Fetch(a, N), y = Local<float>(N);
  Adds(y, x, 1.0f, N);
  Adds(y, y, -1.0f, N);
  Deliver(b, y, N);
}

CHECK(divides) { b.SetValue(0, N / int(faulty)); }

// c = a + b, as kernels usually are. The fourth argument is the number of elements.
KERNEL(queued_add) {
  constexpr int64_t kTile = 4096;
  TPipe pipe;
  TQue<TPosition::VECIN, 2> left, right;
  TQue<TPosition::VECOUT, 2> sums;
  pipe.InitBuffer(left, 2, kTile * 4);
  pipe.InitBuffer(right, 2, kTile * 4);
  pipe.InitBuffer(sums, 2, kTile * 4);
  const int64_t share = (NUMBER(3) + GetBlockNum() - 1) / GetBlockNum();
  const int64_t end = GetBlockIdx() + 1 == GetBlockNum() ? NUMBER(3) : (GetBlockIdx() + 1) * share;
  for (int64_t at = GetBlockIdx() * share; at < end; at += kTile) {
    const DataCopyExtParams row{1, uint32_t(4 * (end - at < kTile ? end - at : kTile)), 0, 0, 0};
    auto x = left.AllocTensor<float>(), y = right.AllocTensor<float>();
    DataCopyPad(x, GLOBAL(float, 0)[at], row, {});
    DataCopyPad(y, GLOBAL(float, 1)[at], row, {});
    left.EnQue(x);
    right.EnQue(y);
    x = left.DeQue<float>();
    y = right.DeQue<float>();
    auto z = sums.AllocTensor<float>();
    Add(z, x, y, kTile);
    sums.EnQue(z);
    left.FreeTensor(x);
    right.FreeTensor(y);
    z = sums.DeQue<float>();
    DataCopyPad(GLOBAL(float, 2)[at], z, row);
    sums.FreeTensor(z);
  }
}
