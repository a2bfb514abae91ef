#include "opcov/ascendc/maths.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "library/limits.h"
#include "library/repeats.h"
#include "library/temporaries.h"

namespace opcov::aicore {
namespace {

// The 910B's calls work in pieces of at least this many elements.
constexpr size_t kSmallestPiece = 32;

// How many temporary copies of a piece each call holds on the 910B.
struct Copies {
  std::string_view call;
  uint8_t ofHalf, ofOthers;
};
constexpr Copies kCopies[] = {
    {"Acos", 6, 2},      {"Acosh", 2, 1}, {"Asin", 6, 2},   {"Asinh", 3, 3}, {"Atan", 12, 5},
    {"Atanh", 4, 1},     {"Ceil", 2, 1},  {"Cos", 8, 3},    {"Cosh", 6, 2},  {"Digamma", 16, 7},
    {"Erf", 8, 3},       {"Erfc", 12, 5}, {"Floor", 2, 0},  {"Fmod", 6, 0},  {"Frac", 4, 0},
    {"Lgamma", 13, 8},   {"Log2", 2, 0},  {"Power", 14, 4}, {"Round", 1, 0}, {"Sigmoid", 1, 1},
    {"Sign", 3, 3},      {"Sin", 8, 3},   {"Sinh", 4, 1},   {"Tan", 10, 4},  {"Tanh", 4, 1},
    {"Trunc", 2, 1},     {"Xor", 1, 1},   {"Axpy", 2, 0},   {"Exp", 4, 1},   {"Gelu", 2, 2},
    {"FasterGelu", 1, 1}};

// Returns the bytes that the call is sure to overwrite.
LocalView CheckTemporary(const MathsCall& call, Type type, bool inSource) {
  const auto* row = std::find_if(std::begin(kCopies), std::end(kCopies),
                                 [&](const Copies& copies) { return copies.call == call.name; });
  if (row == std::end(kCopies) || !call.usesTemporary) return {};
  const size_t copies = (type == Type::kHalf ? row->ofHalf : row->ofOthers) - inSource;
  LocalView temporary = TemporaryOf(call.temporary, copies * BytesOf(type, kSmallestPiece));
  // These measure the buffer, and then need only a cast.
  const bool casts = type == Type::kFloat && (call.op == Op::kCeil || call.op == Op::kTrunc);
  if (casts || temporary.at == nullptr) return {};
  temporary.bytes = std::min(temporary.bytes / copies, BytesOf(type, call.count));
  return temporary;
}

}  // namespace

void Calculate(const MathsCall& call, const Operand& dst, const Operand& a, const Operand& b,
               const Operand& c) {
  const CompoundCall compound(call.name);
  const bool inSource = call.reusesSource && a.type == Type::kFloat && IsChip(Chip::k910B) &&
                        (call.op == Op::kSin || call.op == Op::kCos || call.op == Op::kLgamma ||
                         call.op == Op::kDigamma);
  const LocalView temporary = CheckTemporary(call, a.type, inSource);
  Elementwise(call.name, call.op, Lanes::First(call.count), dst, a, b, c);
  const size_t bytes = BytesOf(dst.type, call.count);
  ClobberAround(temporary.at, temporary.bytes, dst.at, bytes);
  if (inSource) ClobberAround(a.at, bytes, dst.at, bytes);
}

void TestLanes(const char* name, Test test, uint32_t count, const Operand& dst, const Operand& a,
               const Operand& b) {
  const Call call(name, Pipe::kV);
  RequireType(name, a.type);
  LaneArray room, result;
  for (Repeats step(Lanes::First(count), {dst, a, b}); step.Next();) {
    float x[LaneArray::kLanes], y[LaneArray::kLanes];
    Convert(Type::kFloat, a.type, Rounding::kRint, step.Count(), x, step.Load(a, room));
    if (test >= Test::kAnd)
      Convert(Type::kFloat, b.type, Rounding::kRint, step.Count(), y, step.Load(b, room));
    for (size_t i = 0; i < step.Count(); ++i) {
      const bool first = x[i] != 0, second = test >= Test::kAnd && y[i] != 0;
      const bool outcomes[] = {std::isnan(x[i]), std::isinf(x[i]), std::isfinite(x[i]), !first,
                               first && second,  first || second,  first != second};
      x[i] = outcomes[int(test)];
    }
    Convert(dst.type, Type::kFloat, Rounding::kRint, step.Count(), result.bytes, x);
    step.Store(dst, result.bytes);
  }
}

}  // namespace opcov::aicore
