// Uses of queues that are right on the 950 alone. Each copies 256 floats from a to b.
#include "test_kernel.h"

KERNEL(named_positions) {
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, 256 * sizeof(float));
  const auto x = Fetch(GLOBAL(float, 0), 256);
  auto y = queue.AllocTensor<float>();
  Adds(y, x, 0.0f, 256);
  if (NUMBER(2)) {
    queue.EnQue(y);
    y = queue.DeQue<float>();
  } else {
    queue.EnQue<TPosition::VECCALC, TPosition::VECOUT>(y);
    y = queue.DeQue<TPosition::VECCALC, TPosition::VECOUT, float>();
  }
  DataCopy(GLOBAL(float, 1), y, 256);
}

KERNEL(more_buffers_than_event_ids) {
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 16, 8 * sizeof(float));
  for (uint32_t at = 0; at < 256; at += 8) {
    auto x = queue.AllocTensor<float>();
    DataCopy(x, GLOBAL(float, 0)[at], 8);
    queue.EnQue(x);
    x = queue.DeQue<float>();
    DataCopy(GLOBAL(float, 1)[at], x, 8);
    queue.FreeTensor(x);
  }
}
