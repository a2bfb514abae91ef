// Queues order their pipes with the same flags and event IDs as a kernel's own calls. On the 950,
// each buffer has a mutex instead.
#include "opcov/ascendc/queues.h"

#include <algorithm>
#include <iterator>

namespace opcov::aicore {
namespace {

using AscendC::HardEvent;
using AscendC::TPosition;

constexpr int kMostBuffers = 512, kNoEvent = -1;

struct QueueBuffer {
  LocalView view;
  int pool = -1;  // Negative while the entry is unused.
  bool taken = false;
  HardEvent freeEvent{};
  Pipe filler = Pipe::kS;
  int32_t tag = 0;
  int freeId = kNoEvent, enqueueId = kNoEvent;
};

struct Pipes {
  AscendC::TPipe* current = nullptr;
  const Pool* room = nullptr;  // That of the current pipe, while it lives.
  int pools = 0;
  QueueBuffer buffers[kMostBuffers];
  uint64_t reservedIds[size_t(HardEvent::MAX)] = {};
};

Pipes& State() { return PerCore<Pipes>(); }

void RequireVectorPosition(TPosition position) {
  const bool vector = position >= TPosition::VECIN && position <= TPosition::VECCALC;
  if (!vector && position != TPosition::GM) Lack("the Cube unit");
}

HardEvent EventOf(TPosition from, TPosition to, bool forwards) {
  if (from == TPosition::GM) return forwards ? HardEvent::MTE2_V : HardEvent::V_MTE2;
  if (to == TPosition::GM) return forwards ? HardEvent::V_MTE3 : HardEvent::MTE3_V;
  return forwards ? HardEvent::MTE2_MTE3 : HardEvent::MTE3_MTE2;
}

// On the 950, the pipe that works at one end of a queue.
Pipe PipeAt(TPosition end, TPosition other) {
  if (end == TPosition::GM) return other == TPosition::VECIN ? Pipe::kMte2 : Pipe::kMte3;
  if (end == TPosition::VECCALC || other == TPosition::GM) return Pipe::kV;
  return end == TPosition::VECIN ? Pipe::kMte2 : Pipe::kMte3;
}

int SetNewEvent(HardEvent event) {
  const int id = FetchEventId(event, true);
  SetEvent(event, id);
  return id;
}

void WaitAndRelease(HardEvent event, int& id) {
  if (id == kNoEvent) return;
  WaitEvent(event, id);
  ReleaseEventId(event, id);
  id = kNoEvent;
}

void AwaitFreeing(QueueBuffer& buffer) {
  if (IsChip(Chip::k950)) return TakeTurn(buffer.filler, buffer.view.buffer);
  WaitAndRelease(buffer.freeEvent, buffer.freeId);
}

void ReportShortage(uint64_t needed, uint32_t room) {
  Report(Kind::kLaunch, "the buffers need at least %lu bytes, and there are %u", needed, room);
}

uint32_t Take(Pool& pool, uint32_t& bytes, bool mustFit = true) {
  if (pool.number < 0) Fail(Kind::kBounds, "the pool has had no InitBufPool");
  const uint64_t rounded = RoundUp(bytes, kBlockBytes);
  const uint64_t end = pool.next + rounded;
  if (end > INT32_MAX) Fail(Kind::kLaunch, "a buffer of %u bytes does not fit", bytes);
  if (mustFit && end > pool.end) ReportShortage(end - pool.begin, pool.end - pool.begin);
  bytes = rounded;
  pool.next = end;
  return end - rounded;
}

QueueBuffer& BufferOf(const LocalView& tensor) {
  if (tensor.buffer < 0) Fail(Kind::kBounds, "the tensor did not come from a queue");
  return State().buffers[tensor.buffer];
}

}  // namespace

void OpenPipe(AscendC::TPipe* pipe, Pool& pool) {
  Pipes& state = State();
  state.current = pipe;
  state.room = &pool;
  for (uint64_t& ids : state.reservedIds) ids = 0;
  pool = {0, 0, CurrentLaunch().unifiedBufferBytes, state.pools++};
}

void ForgetPipe(AscendC::TPipe* pipe) {
  if (State().current == pipe) State().room = nullptr;
}

AscendC::TPipe* CurrentPipe() { return State().current; }

LocalView FreeSpace() {
  if (State().room == nullptr) return {};
  const Pool& pool = *State().room;
  const uint32_t begin = std::min(pool.next, pool.end);
  return {UnifiedBuffer(begin), pool.end - begin};
}

void SetTag(const LocalView& tensor, int32_t tag) {
  if (tensor.buffer < 0) Lack("tags on tensors from outside a queue");
  BufferOf(tensor).tag = tag;
}

int32_t TagOf(const LocalView& tensor) { return tensor.buffer < 0 ? 0 : BufferOf(tensor).tag; }

void ResetPool(const char* name, Pool& pool) {
  const Call call(name, Pipe::kS);
  if (pool.number < 0) return;
  for (QueueBuffer& buffer : State().buffers) {
    if (buffer.pool != pool.number) continue;
    AwaitFreeing(buffer);
    SetFreed(buffer.view.at, false);
    buffer.pool = -1;
  }
  pool.next = pool.begin;
}

void InitPool(Pool& parent, Pool& pool, uint32_t bytes, const Pool* shared) {
  const Call call("InitBufPool", Pipe::kS);
  Pool room = shared ? Pool{shared->begin, shared->begin, shared->end, shared->number} : Pool{};
  const uint32_t begin = Take(shared ? room : parent, bytes);
  pool = {begin, begin, begin + bytes, State().pools++};
}

LocalView InitPlainBuffer(Pool& pool, TPosition position, uint32_t bytes) {
  const Call call("InitBuffer", Pipe::kS);
  RequireVectorPosition(position);
  // A device does not check, so a TBuf past the end of the unified buffer is harmless until used.
  const uint32_t begin = Take(pool, bytes, pool.end < CurrentLaunch().unifiedBufferBytes);
  return {BufferAt(begin, bytes), bytes, position};
}

void InitQueue(Pool& pool, Queue& queue, int count, uint32_t bytes) {
  const Call call("InitBuffer", Pipe::kS);
  RequireVectorPosition(queue.from);
  if (count < 1 || count > int(std::size(queue.ring)))
    Fail(Kind::kLaunch, "a queue has 1 to %zu buffers, not %d", std::size(queue.ring), count);
  QueueBuffer* buffers = State().buffers;
  int end = 0;
  for (int unused = 0; unused < count; ++end) {
    if (end == kMostBuffers) Fail(Kind::kLaunch, "there are too many buffers");
    unused = buffers[end].pool < 0 ? unused + 1 : 0;
  }
  queue = {queue.from, queue.to, queue.depth, end - count, count};
  for (int i = queue.first; i < end; ++i) {
    const TPosition position = queue.to == TPosition::GM ? queue.from : queue.to;
    RequireVectorPosition(position);
    const uint32_t begin = Take(pool, bytes);
    buffers[i] = {{BufferAt(begin, bytes), bytes, position}, pool.number};
    buffers[i].view.buffer = i;
    buffers[i].filler = queue.to == TPosition::GM ? Pipe::kV : Pipe::kMte2;
  }
}

LocalView PartOfBuffer(const char* name, const LocalView& buffer, uint32_t offset, uint32_t bytes) {
  if (buffer.at == nullptr) return {};
  const uint32_t room = CurrentLaunch().unifiedBufferBytes;
  const uint64_t end =
      OffsetInUnifiedBuffer(buffer.at) + std::min<uint64_t>(uint64_t{offset} + bytes, buffer.bytes);
  if (offset % kBlockBytes || end > room) {
    const Call call(name, Pipe::kS);
    RequireAligned(buffer.at + offset, kBlockBytes, "the tensor");
    if (end > room) ReportShortage(end, room);
  }
  SetFreed(buffer.at, false);
  return {buffer.at + offset, bytes, buffer.position};
}

LocalView AllocTensor(Queue& queue) {
  const Call call("AllocTensor", Pipe::kS);
  if (queue.count == 0) Fail(Kind::kBounds, "the queue has had no InitBuffer");
  for (int tries = 0; tries < queue.count; ++tries) {
    QueueBuffer& buffer = State().buffers[queue.first + queue.cursor];
    queue.cursor = (queue.cursor + 1) % queue.count;
    if (buffer.taken) continue;
    buffer.taken = true;
    ++queue.taken;
    AwaitFreeing(buffer);
    SetFreed(buffer.view.at, false);
    return buffer.view;
  }
  Fail(Kind::kSync, "it waits for ever: none of the queue's %d buffers is freed", queue.count);
}

void FreeTensor(Queue& queue, const LocalView& tensor) {
  const Call call("FreeTensor", Pipe::kS);
  QueueBuffer& buffer = BufferOf(tensor);
  // A device does not check. Freeing twice loses an event ID, which matters once they run out.
  if (buffer.taken) --queue.taken;
  buffer.taken = false;
  SetFreed(buffer.view.at, true);
  if (IsChip(Chip::k950))
    return TakeTurn(queue.from == TPosition::GM ? Pipe::kV : Pipe::kMte3, tensor.buffer);
  buffer.freeEvent = EventOf(queue.from, queue.to, false);
  buffer.freeId = SetNewEvent(buffer.freeEvent);
}

void EnQue(Queue& queue, const LocalView& tensor, TPosition from, TPosition to) {
  const Call call("EnQue", Pipe::kS);
  QueueBuffer& buffer = BufferOf(tensor);
  if (queue.depth > 0) {
    // A device does not check, and overwrites the oldest entry.
    queue.ring[(queue.head + queue.queued++) % queue.depth % std::size(queue.ring)] = tensor.buffer;
  }
  if (IsChip(Chip::k950)) return TakeTurn(PipeAt(from, to), tensor.buffer);
  buffer.enqueueId = SetNewEvent(EventOf(from, to, true));
}

LocalView DeQue(Queue& queue, const LocalView* tensor, TPosition from, TPosition to) {
  const Call call("DeQue", Pipe::kS);
  LocalView view = tensor ? *tensor : LocalView{};
  if (tensor == nullptr) {
    if (queue.queued == 0) Fail(Kind::kSync, "the queue is empty");
    view.buffer = queue.ring[queue.head % std::size(queue.ring)];
    queue.head = (queue.head + 1) % queue.depth;
    --queue.queued;
  }
  QueueBuffer& buffer = BufferOf(view);
  if (IsChip(Chip::k950)) TakeTurn(PipeAt(to, from), view.buffer);
  WaitAndRelease(EventOf(from, to, true), buffer.enqueueId);
  return buffer.view;
}

void FreeAllEvents(Queue& queue) {
  const Call call("FreeAllEvent", Pipe::kS);
  for (int i = 0; i < queue.count; ++i) AwaitFreeing(State().buffers[queue.first + i]);
}

int FetchEventId(HardEvent event, bool reserve) {
  uint64_t& reserved = State().reservedIds[size_t(event)];
  const int id = __builtin_ctzll(~reserved | uint64_t{1} << 63);
  if (reserve) reserved |= uint64_t{1} << id;
  return id;
}

void ReleaseEventId(HardEvent event, int id) {
  State().reservedIds[size_t(event)] &= ~(uint64_t{1} << (id & 63));
}

}  // namespace opcov::aicore
