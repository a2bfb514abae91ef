// TPipe, which divides the unified buffer, and the queues that pass its parts between pipes.
#pragma once

#include "opcov/ascendc/synchronisation.h"

namespace AscendC {
class TPipe;
}

namespace opcov::aicore {

// A stretch of the unified buffer that is handed out from its start.
struct Pool {
  uint32_t begin = 0, next = 0, end = 0;
  int number = -1;
};

struct Queue {
  AscendC::TPosition from, to;
  int depth;
  int first = -1, count = 0;  // Its buffers.
  int cursor = 0, taken = 0;
  int head = 0, queued = 0;
  int16_t ring[64];
};

void OpenPipe(AscendC::TPipe* pipe, Pool& pool);
void ForgetPipe(AscendC::TPipe* pipe);
AscendC::TPipe* CurrentPipe();
// What the current TPipe has not handed out.
LocalView FreeSpace();
// Waits for the pool's buffers to be free, and hands them out anew.
void ResetPool(const char* call, Pool& pool);
void InitPool(Pool& parent, Pool& pool, uint32_t bytes, const Pool* shared);
void InitQueue(Pool& pool, Queue& queue, int count, uint32_t bytes);
LocalView InitPlainBuffer(Pool& pool, AscendC::TPosition position, uint32_t bytes);
LocalView PartOfBuffer(const char* call, const LocalView& buffer, uint32_t offset, uint32_t bytes);

LocalView AllocTensor(Queue& queue);
void FreeTensor(Queue& queue, const LocalView& tensor);
void EnQue(Queue& queue, const LocalView& tensor, AscendC::TPosition from, AscendC::TPosition to);
// With a depth of 0 it takes the tensor, and otherwise null.
LocalView DeQue(Queue& queue, const LocalView* tensor, AscendC::TPosition from,
                AscendC::TPosition to);
void FreeAllEvents(Queue& queue);

int FetchEventId(AscendC::HardEvent event, bool reserve);
void ReleaseEventId(AscendC::HardEvent event, int id);

}  // namespace opcov::aicore

namespace AscendC {

struct TQueConfig {
  bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
  uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false, enableLoopQueue = false;
};

// `mask` tunes speed, or concerns the Cube unit.
template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
  // Unless a call names other positions, it only matters which end is in global memory.
  static constexpr TPosition kFrom = src == TPosition::GM   ? TPosition::GM
                                     : dst == TPosition::GM ? TPosition::VECOUT
                                                            : TPosition::VECIN;
  static constexpr TPosition kTo = src == TPosition::GM   ? TPosition::VECIN
                                   : dst == TPosition::GM ? TPosition::GM
                                                          : TPosition::VECOUT;

 public:
  template <typename T>
  LocalTensor<T> AllocTensor() {
    static_assert(depth != 0, "a queue of depth 0 takes the tensor as an argument");
    return LocalTensor<T>(opcov::aicore::AllocTensor(queue_));
  }
  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "only a queue of depth 0 takes the tensor as an argument");
    tensor.view_ = opcov::aicore::AllocTensor(queue_);
  }
  template <typename T>
  void FreeTensor(LocalTensor<T>& tensor) {
    opcov::aicore::FreeTensor(queue_, tensor.view_);
  }
  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor) {
    return EnQue<kFrom, kTo>(tensor);
  }
  template <TPosition from, TPosition to, typename T>
  bool EnQue(const LocalTensor<T>& tensor) {
    opcov::aicore::EnQue(queue_, tensor.view_, from, to);
    return true;
  }
  template <typename T>
  LocalTensor<T> DeQue() {
    return DeQue<kFrom, kTo, T>();
  }
  template <TPosition from, TPosition to, typename T>
  LocalTensor<T> DeQue() {
    static_assert(depth != 0, "a queue of depth 0 takes the tensor as an argument");
    return LocalTensor<T>(opcov::aicore::DeQue(queue_, nullptr, from, to));
  }
  template <typename T>
  void DeQue(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "only a queue of depth 0 takes the tensor as an argument");
    opcov::aicore::DeQue(queue_, &tensor.view_, kFrom, kTo);
  }

  bool VacantInQue() { return queue_.queued < depth; }
  bool HasTensorInQue() { return queue_.queued > 0; }
  int32_t GetTensorCountInQue() { return queue_.queued; }
  bool HasIdleBuffer() { return queue_.taken < queue_.count; }
  void FreeAllEvent() { opcov::aicore::FreeAllEvents(queue_); }

  opcov::aicore::Queue queue_{src, dst, depth};
};

// As in Ascend C, a queue at VECCALC has neither end.
template <TPosition position, int32_t depth, auto mask = 0>
class TQue
    : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                      position == TPosition::VECOUT ? TPosition::GM : position, depth, mask> {};

template <TPosition position = TPosition::LCM>
class TBuf {
 public:
  template <typename T>
  LocalTensor<T> Get() {
    return LocalTensor<T>(opcov::aicore::PartOfBuffer(__func__, view_, 0, view_.bytes));
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t count) {
    return GetWithOffset<T>(count, 0);
  }
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset) {
    const uint32_t bytes = opcov::aicore::ByteOffset<T>(count);
    return LocalTensor<T>(opcov::aicore::PartOfBuffer(__func__, view_, offset, bytes));
  }
  // A TBuf has a queue's calls, and they order nothing.
  template <typename T>
  LocalTensor<T> AllocTensor() {
    return Get<T>();
  }
  template <typename T>
  LocalTensor<T> DeQue() {
    return Get<T>();
  }
  template <typename T>
  void EnQue(const LocalTensor<T>&) {}
  template <typename T>
  void FreeTensor(LocalTensor<T>&) {}

  opcov::aicore::LocalView view_;
};

// What TPipe and TBufPool have in common.
class BufferSource {
 public:
  template <TPosition src, TPosition dst, int32_t depth, auto mask>
  bool InitBuffer(TQueBind<src, dst, depth, mask>& queue, uint8_t count, uint32_t bytes) {
    opcov::aicore::InitQueue(pool_, queue.queue_, count, bytes);
    return true;
  }
  template <TPosition position>
  bool InitBuffer(TBuf<position>& buffer, uint32_t bytes) {
    buffer.view_ = opcov::aicore::InitPlainBuffer(pool_, position, bytes);
    return true;
  }
  bool InitBufPool(BufferSource& pool, uint32_t bytes) {
    opcov::aicore::InitPool(pool_, pool.pool_, bytes, nullptr);
    return true;
  }
  bool InitBufPool(BufferSource& pool, uint32_t bytes, BufferSource& shared) {
    opcov::aicore::InitPool(pool_, pool.pool_, bytes, &shared.pool_);
    return true;
  }
  void Reset() { opcov::aicore::ResetPool(__func__, pool_); }

  opcov::aicore::Pool pool_;
};

template <TPosition position, uint32_t bufIDSize = 4>
class TBufPool : public BufferSource {
 public:
  ~TBufPool() { Reset(); }
};

class TPipe : public BufferSource {
 public:
  TPipe() { Init(); }
  ~TPipe() {
    if (!destroyed_) Destroy();
    opcov::aicore::ForgetPipe(this);
  }
  void Init() {
    destroyed_ = false;
    opcov::aicore::OpenPipe(this, pool_);
  }
  void DestroyWithoutPipeAll() {
    destroyed_ = true;
    opcov::aicore::ResetPool("Destroy", pool_);
  }
  void Destroy() {
    DestroyWithoutPipeAll();
    opcov::aicore::Barrier(PIPE_ALL);
  }

  TEventID FetchEventID(HardEvent event) { return opcov::aicore::FetchEventId(event, false); }
  template <HardEvent event>
  TEventID FetchEventID() {
    return FetchEventID(event);
  }
  template <HardEvent event>
  TEventID AllocEventID() {
    return opcov::aicore::FetchEventId(event, true);
  }
  template <HardEvent event>
  void ReleaseEventID(TEventID id) {
    opcov::aicore::ReleaseEventId(event, id);
  }

 private:
  bool destroyed_ = false;
};

template <typename T, TPosition position>
bool PopStackBuffer(LocalTensor<T>& tensor) {
  tensor.view_ = opcov::aicore::FreeSpace();
  tensor.view_.position = position;
  return true;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return opcov::aicore::CurrentPipe(); }
