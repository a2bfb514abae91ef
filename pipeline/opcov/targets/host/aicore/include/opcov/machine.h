// The machine, as the Ascend C library sees it. Every check lives behind these functions.
//
// A call takes effect at once, whatever its pipe. The machine keeps the order that a device would
// guarantee, and doubts bytes that this order leaves open or that nobody wrote. A doubt becomes a
// finding only if a replay with those bytes spoilt changes the result. So the library need not
// track what is valid: it only says which bytes each call reads and writes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include "opcov/launch.h"

#define OPCOV_PRINTF(text) __attribute__((format(printf, text, text + 1)))

namespace opcov::aicore {

constexpr size_t kBlockBytes = 32;

constexpr int64_t RoundUp(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }

// As in __NPU_ARCH__.
enum class Chip : uint32_t { k310P = 2002, k910B = 2201, k310B = 3002, k950 = 3510 };

enum class Pipe : uint8_t { kS, kV, kMte2, kMte3 };
constexpr int kPipes = 4;

enum class Kind : uint8_t {
  kLaunch,
  kBounds,
  kAlignment,
  kRace,
  kSync,
  kUninitialised,
  kUnwritten
};

// One call of Ascend C. Calls made while it lasts are part of it.
class Call {
 public:
  Call(const char* name, Pipe pipe);
  Call(const Call&) = delete;
  ~Call();
};

// While it lasts, the kernel's raw pointers act on `pipe`, as those of a SIMT function do.
class RawPipe {
 public:
  explicit RawPipe(Pipe pipe);
  RawPipe(const RawPipe&) = delete;
  ~RawPipe();

 private:
  Pipe outer_;
};

// While it lasts, a load into a register may overtake earlier stores of other registers.
class VectorFunction {
 public:
  VectorFunction();
  ~VectorFunction();

 private:
  const RawPipe pointers_{Pipe::kV};
};
void FinishRegisterStores();

// Calls that move a register. The address of its variable stands for it.
struct RegisterLoad : Call {
  RegisterLoad(const char* name, const void* loaded);
  ~RegisterLoad();
};
struct RegisterStore : Call {
  RegisterStore(const char* name, const void* stored);
};

// Each of these gives the address to use until the call ends, which may be that of a copy.
// For global memory, `tensor` is any address in the tensor that the access is meant for.
const void* Read(const void* at, size_t bytes, const void* tensor = nullptr);
void* Write(void* at, size_t bytes, const void* tensor = nullptr);
// For a copy in whole blocks. A device pads its allocations so that the last one may stick out.
void* WriteBlocks(void* at, size_t bytes, const void* tensor);
// To read and write back, atomically.
void* Update(void* at, size_t bytes, const void* tensor = nullptr);
// Writes values that the documents leave open.
void Clobber(void* at, size_t bytes);
// For values that the library holds, and a device might have otherwise. A replay may spoil them.
void DoubtValues(Kind kind, void* values, size_t bytes, const char* why);
// For one side of a comparison: whether this replay takes it for garbage that equals the other.
bool EqualsByChance(const void* element, size_t bytes);
// The kernel is about to use `at` through a reference, which counts as an access to a tensor.
void Lend(const void* at);

bool IsUnifiedBuffer(const void* at);
// The bytes from `at` to the end of its tensor or buffer.
size_t Remaining(const void* at);
uint32_t OffsetInUnifiedBuffer(const void* at);
// An address in the unified buffer that belongs to no buffer.
char* UnifiedBuffer(uint32_t offset);
// Pointers that derive from the result belong to this buffer, and must stay inside it.
char* BufferAt(uint32_t offset, uint32_t bytes);
void SetFreed(const void* buffer, bool freed);
void RequireAligned(const void* at, size_t alignment, const char* operand);

void SetFlag(Pipe from, Pipe to, int id);
void WaitFlag(Pipe from, Pipe to, int id);
// What `to` starts from now on follows all that `from` has started. With one pipe, a barrier.
void Order(Pipe from, Pipe to);
void WaitForAllPipes();
// What `pipe` starts from now on follows what the mutex's last holder started before it let go.
void Lock(Pipe pipe, int id);
void Unlock(Pipe pipe, int id);
// The same in one step, with the mutex that a buffer of a queue has on the 950.
void TakeTurn(Pipe pipe, int buffer);

// Between cores. `Await` returns when `channel` has had `signals` more than this core has awaited,
// and orders what the signalling pipes did before what this core does next.
void Signal(uint64_t channel, Pipe pipe);
void Await(uint64_t channel, uint32_t signals);

const Launch& CurrentLaunch();
inline bool IsChip(Chip chip) { return Chip(CurrentLaunch().arch) == chip; }
uint32_t BlockIndex();
// A replay repeats work that has been done, so it prints nothing.
bool IsReplay();

// Records a finding at the current call. The second also ends the launch.
void Report(Kind kind, const char* format, ...) OPCOV_PRINTF(2);
[[noreturn]] void Fail(Kind kind, const char* format, ...) OPCOV_PRINTF(2);
// Ends the launch at a call that would wait for ever.
[[noreturn]] void Hang(const char* why);
// Ends the launch with no verdict, because it needs something that opcov lacks.
[[noreturn]] void Lack(const char* format, ...) OPCOV_PRINTF(1);

void* CoreStorage(size_t bytes, void (*construct)(void*));

// The current core's own T, made when first used and never destroyed. For the library's .cpp files.
template <typename T>
T& PerCore() {
  return *static_cast<T*>(CoreStorage(sizeof(T), [](void* place) { new (place) T(); }));
}

}  // namespace opcov::aicore
