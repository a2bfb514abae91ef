// The 950's control register and its locks between pipes.
#pragma once

#include "opcov/ascendc/synchronisation.h"

namespace opcov::aicore {

// Bit 60 makes casts go by bits 48 and 59, and not by their own traits. A launch also sets bit 48,
// which keeps infinities and NaN.
constexpr uint64_t kDefaultControl = uint64_t{1} << 60 | 8;

uint64_t Control();
void SetControl(int first, int last, uint64_t value);
// What a cast does now, if its own trait asks it to saturate or not to.
Overflow OverflowOf(Type to, Type from, bool saturates);

constexpr uint64_t BitsBetween(uint64_t bits, int first, int last) {
  return bits << (63 - last) >> (63 - last + first);
}

void LockPipe(pipe_t pipe, int id);
void UnlockPipe(pipe_t pipe, int id);
int TakeLockId();
void ReturnLockId(int id);

}  // namespace opcov::aicore

inline int64_t get_ctrl() { return opcov::aicore::Control(); }
inline void set_ctrl(uint64_t bits) { opcov::aicore::SetControl(0, 63, bits); }

namespace AscendC {

template <int8_t first, int8_t last>
void SetCtrlSpr(int64_t value) {
  static_assert(0 <= first && first <= last && last < 64);
  opcov::aicore::SetControl(first, last, value);
}

template <int8_t first, int8_t last>
int64_t GetCtrlSpr() {
  static_assert(0 <= first && first <= last && last < 64);
  return opcov::aicore::BitsBetween(get_ctrl(), first, last);
}

template <int8_t first, int8_t last>
void ResetCtrlSpr() {
  SetCtrlSpr<first, last>(opcov::aicore::BitsBetween(opcov::aicore::kDefaultControl, first, last));
}

using MutexID = uint8_t;

struct Mutex {
  template <pipe_t pipe>
  static void Lock(MutexID id) {
    opcov::aicore::LockPipe(pipe, id);
  }
  template <pipe_t pipe>
  static void Unlock(MutexID id) {
    opcov::aicore::UnlockPipe(pipe, id);
  }
};

inline MutexID AllocMutexID() { return opcov::aicore::TakeLockId(); }
inline void ReleaseMutexID(MutexID id) { opcov::aicore::ReturnLockId(id); }

}  // namespace AscendC
