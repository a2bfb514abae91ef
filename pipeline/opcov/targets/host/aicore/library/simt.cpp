// What the threads of a SIMT function call.
#include <cmath>
#include <cstring>

#include "library/limits.h"
#include "opcov/ascendc/control.h"
#include "opcov/ascendc/simt/maths.h"
#include "opcov/ascendc/simt/threads.h"

namespace opcov::aicore {
namespace {

constexpr uint32_t kDefaultBound = 1024;

// As `__launch_bounds__` has left it.
uint32_t BoundOf(const void* function) {
#ifdef __x86_64__
  constexpr uint8_t kNoOp = 0x90;
#else
  constexpr uint32_t kNoOp = 0xD503201F;
#endif
  int count = 0;
  while (static_cast<decltype(&kNoOp)>(function)[-1 - count] == kNoOp) ++count;
  return count > kBoundMargin ? count - kBoundMargin : kDefaultBound;
}

bool Takes(Atomic atomic, Type type, size_t count) {
  const bool isPair = count == 2 && BitsOf(type) == 16 && !IsInteger(type);
  if (count > 1)
    return isPair && (atomic <= Atomic::kMin || atomic == Atomic::kExch || atomic == Atomic::kCas);
  if (atomic >= Atomic::kInc) return type == Type::kUint32 || type == Type::kUint64;
  if (IsInteger(type)) return BitsOf(type) >= 32;
  if (type == Type::kFloat) return atomic <= Atomic::kMin || atomic >= Atomic::kExch;
  return (type == Type::kHalf || type == Type::kBFloat16) && atomic <= Atomic::kMin &&
         atomic != Atomic::kSub;
}

// The lane whose value this one gets.
uint32_t SourceLane(Shuffle shuffle, uint32_t by, uint32_t width) {
  const uint32_t lane = builtIns.lane, first = lane / width * width;
  switch (shuffle) {
    case Shuffle::kLane:
      return first + by % width;
    case Shuffle::kUp:
      return by <= lane - first ? lane - by : lane;
    case Shuffle::kDown:
      return by < first + width - lane ? lane + by : lane;
    default:
      return (lane ^ by) < first + width ? lane ^ by : lane;
  }
}

}  // namespace

void CheckThreadCount(const Dim3& shape, const void* function) {
  const Call call("asc_vf_call", Pipe::kV);
  const double count = double(shape.x) * shape.y * shape.z;
  if (count > kMostThreads)
    Fail(Kind::kLaunch, "it starts %.0f threads, and a core has %u", count, kMostThreads);
  if (const uint32_t bound = BoundOf(function); count > bound)
    Report(Kind::kLaunch, "it starts %.0f threads, and its launch bound is %u", count, bound);
}

void UpdateAtomically(const char* name, Atomic atomic, Type type, size_t count, void* at,
                      void* value, const void* expected) {
  const size_t bytes = BytesOf(type, count);
  TakeOver();
  // Locks and flags are made of these.
  if (atomic == Atomic::kExch || atomic == Atomic::kCas) HandOver();
  const Call call(name, Pipe::kV);
  if (!Takes(atomic, type, count)) Fail(Kind::kLaunch, "it does not take %s", NameOf(type));
  if (bytes == 8 && IsUnifiedBuffer(at))
    Report(Kind::kLaunch, "it takes %s only in global memory", NameOf(type));
  RequireAligned(at, bytes, "the address");
  void* place = Update(at, bytes);
  uint64_t old = 0, given = 0;
  std::memcpy(&old, place, bytes);
  std::memcpy(&given, value, bytes);
  if (atomic < Atomic::kExch) {
    constexpr Op kOps[] = {Op::kAdd, Op::kSub, Op::kMax, Op::kMin, Op::kAnd, Op::kOr, Op::kXor};
    Apply(kOps[int(atomic)], type, count, place, &old, &given);
  } else {
    if (atomic == Atomic::kCas && std::memcmp(&old, expected, bytes) != 0) given = old;
    if (atomic == Atomic::kInc) given = old >= given ? 0 : old + 1;
    if (atomic == Atomic::kDec && old != 0 && old <= given) given = old - 1;
    std::memcpy(place, &given, bytes);
  }
  std::memcpy(value, &old, bytes);
}

void ShuffleLanes(const char* name, Shuffle shuffle, void* value, size_t bytes, uint32_t by,
                  int32_t width) {
  uint64_t own = 0;
  std::memcpy(&own, value, bytes);
  const WarpValues& warp = MeetWarp(name, own);
  const Call call(name, Pipe::kV);
  if (width < 1 || width > warpSize || (width & (width - 1)) != 0)
    Fail(Kind::kLaunch, "width must be a power of 2 up to %d, and is %d", warpSize, width);
  const uint32_t source = SourceLane(shuffle, by, width);
  std::memcpy(value, &warp.values[source], bytes);
  if ((warp.active >> source & 1) == 0)
    DoubtValues(Kind::kUninitialised, value, bytes,
                "it takes bytes from a lane that is not active");
}

void FoldWarp(const char* name, Op op, Type type, void* value) {
  const size_t bytes = BytesOf(type, 1);
  uint64_t own = 0;
  std::memcpy(&own, value, bytes);
  WarpValues warp = MeetWarp(name, own);
  const Call call(name, Pipe::kV);
  if (BitsOf(type) != 32 && type != Type::kHalf)
    Fail(Kind::kLaunch, "it does not take %s", NameOf(type));
  for (uint32_t step = 1; step < kWarpLanes; step *= 2) {
    for (uint32_t lane = 0; lane < kWarpLanes; lane += 2 * step) {
      uint64_t* pair[] = {&warp.values[lane], &warp.values[lane + step]};
      if ((warp.active >> (lane + step) & 1) == 0) continue;
      Apply(warp.active >> lane & 1 ? op : Op::kCopy, type, 1, pair[0], pair[1], pair[0]);
      warp.active |= 1u << lane;
    }
  }
  std::memcpy(value, warp.values, bytes);
}

uint32_t Ballot(const char* name, bool predicate) {
  const WarpValues& warp = MeetWarp(name, predicate);
  uint32_t votes = 0;
  for (uint32_t lane = 0; lane < kWarpLanes; ++lane) votes |= warp.values[lane] << lane;
  return votes;
}

void ConvertScalar(Type to, Type from, Rounding rounding, bool saturates, void* out,
                   const void* in) {
  const bool mayClamp = saturates && !IsInteger(to);
  Convert(to, from, rounding, 1, out, in, mayClamp ? OverflowOf(to, from, true) : Overflow::kUsual);
}

void DoubtDivisor(void* magic, size_t bytes) {
  const Call call("GetUintDivMagicAndShift", Pipe::kS);
  DoubtValues(Kind::kLaunch, magic, bytes,
              "its results are undefined for a divisor of 0 or above the signed maximum");
}

}  // namespace opcov::aicore

float rsqrtf(float x) noexcept { return 1 / std::sqrt(x); }

float normcdff(float x) noexcept { return std::erfc(-x * M_SQRT1_2) / 2; }

// By Newton's method on log(erfc), which is concave, so that it converges from any start.
float erfinvf(float x) noexcept {
  const double rest = 1 - std::abs(double{x});
  if (!(rest > 0)) return rest == 0 ? x * INFINITY : NAN;
  if (std::abs(x) < 1e-4f) return x / M_2_SQRTPI;
  double y = std::sqrt(-std::log(rest));
  for (int step = 0; step < 8; ++step) {
    const double tail = std::erfc(y);
    y += std::log(tail / rest) * tail / (M_2_SQRTPI * std::exp(-y * y));
  }
  return std::copysign(y, x);
}
