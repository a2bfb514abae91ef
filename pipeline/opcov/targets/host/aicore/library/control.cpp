#include "opcov/ascendc/control.h"

#include "library/limits.h"

namespace opcov::aicore {
namespace {

constexpr uint64_t kKeepsInfinities = uint64_t{1} << 48, kIntegersWrap = uint64_t{1} << 59,
                   kOverridesTraits = uint64_t{1} << 60;

struct State {
  uint64_t control = kDefaultControl | kKeepsInfinities;
  uint32_t takenLocks = 0;
};

// The last four are the system's.
constexpr int kOwnLocks = 28;

}  // namespace

uint64_t Control() { return PerCore<State>().control; }

void SetControl(int first, int last, uint64_t value) {
  const Call call("SetCtrlSpr", Pipe::kS);
  const uint64_t ones = BitsBetween(~uint64_t{0}, first, last);
  if (value > ones) Fail(Kind::kLaunch, "%lu does not fit in bits %d to %d", value, first, last);
  const uint64_t changed = (Control() ^ value << first) & ones << first;
  if (const uint64_t others = changed & ~(kIntegersWrap | kOverridesTraits))
    Lack("bit %d of the control register", __builtin_ctzll(others));
  PerCore<State>().control ^= changed;
}

Overflow OverflowOf(Type to, Type from, bool saturates) {
  const uint64_t control = Control();
  const bool overridden = control & kOverridesTraits;
  if (IsInteger(to)) {
    const bool widens = IsInteger(from) && BitsOf(to) > BitsOf(from);
    const bool wraps = overridden ? control & kIntegersWrap : !saturates;
    return wraps && !widens ? Overflow::kWrap : Overflow::kUsual;
  }
  const bool narrows = BitsOf(to) < BitsOf(from) || (to == Type::kHalf && from == Type::kBFloat16);
  return !overridden && saturates && narrows && BitsOf(to) <= 16 ? Overflow::kSaturate
                                                                 : Overflow::kUsual;
}

int TakeLockId() {
  const Call call("AllocMutexID", Pipe::kS);
  uint32_t& taken = PerCore<State>().takenLocks;
  const int id = __builtin_ctz(~taken);
  if (id == kOwnLocks) Fail(Kind::kSync, "all %d mutexes are taken", kOwnLocks);
  taken |= 1u << id;
  return id;
}

void ReturnLockId(int id) {
  const Call call("ReleaseMutexID", Pipe::kS);
  RequireRange("id", id, 0, kOwnLocks - 1);
  PerCore<State>().takenLocks &= ~(1u << id);
}

}  // namespace opcov::aicore
