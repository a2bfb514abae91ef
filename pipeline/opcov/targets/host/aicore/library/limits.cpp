// The element types and casts that each chip has. Where a document lists fewer than the real
// library handles rightly, these tables follow the library.
#include "library/limits.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>

namespace opcov::aicore {
namespace {

constexpr Chip kChips[] = {Chip::k910B, Chip::k950, Chip::k310B, Chip::k310P};
using ByChip = uint32_t[std::size(kChips)];

constexpr uint32_t NONE = 0, ANY = ~0u;
constexpr uint32_t S8 = SetOf(Type::kInt8), S16 = SetOf(Type::kInt16), S32 = SetOf(Type::kInt32),
                   S64 = SetOf(Type::kInt64);
constexpr uint32_t I8 = S8 | SetOf(Type::kUint8, Type::kBool), I16 = S16 | SetOf(Type::kUint16);
constexpr uint32_t I32 = S32 | SetOf(Type::kUint32), I64 = S64 | SetOf(Type::kUint64);
constexpr uint32_t H = SetOf(Type::kHalf), F = H | SetOf(Type::kFloat), BF = SetOf(Type::kBFloat16);
constexpr uint32_t INTS = I8 | I16 | I32, WORDS = I16 | I32 | F, SIGNED = S16 | S32 | F;

struct Calls {
  std::string_view names;
  ByChip types;
};

// By the type of the first source. A call that is not here takes any type.
// clang-format off
constexpr Calls kCalls[] = {
    // The columns are the 910B, the 950, the 310B and the 310P.
    {"Add Sub Max Min Adds Maxs Mins", {SIGNED, INTS | I64 | F | BF, INTS | F, SIGNED}},
    {"Mul", {SIGNED, WORDS | I64 | BF, INTS | F, SIGNED}},
    {"Muls", {SIGNED, SIGNED | I64 | BF, INTS | F, SIGNED}},
    {"Div", {F, WORDS | I64, WORDS, F}},
    {"Reciprocal", {F, F | I64, F, F}},
    {"Exp Ln Sqrt Rsqrt LeakyRelu", {F, F, F, F}},
    {"Abs", {F, SIGNED | S8 | S64, SIGNED | S8, F}},
    {"Relu", {F | S32, F | S32 | S64, F | S32, F | S32}},
    {"Not", {I16, INTS | I64 | F, ANY, I16}},
    {"And Or", {ANY, INTS | I64, ANY, ANY}},
    {"ShiftLeft ShiftRight", {I16 | I32, INTS | I64, INTS, ANY}},
    {"AddRelu SubRelu AddReluCast SubReluCast", {F | S16, F | S16 | I64, F | S16, F | S16}},
    {"FusedMulAdd Axpy", {F, F | BF | I64, ANY, F}},
    {"MulAddRelu FusedMulAddRelu MulAddDst", {F, F | I64, WORDS, F}},
    {"MulCast", {H, H | S64, H, H}},
    {"Duplicate", {WORDS | BF, ANY, ANY, WORDS}},
    {"Copy Gather GatherMask Brcb", {WORDS | BF, ANY, ANY, WORDS}},
    {"Gatherb", {WORDS | BF, ANY, ANY, NONE}},
    {"Scatter", {NONE, ANY, INTS | F | BF, WORDS}},
    {"TransDataTo5HD", {INTS | F, INTS | F | BF, INTS | F, INTS | F}},
    {"CreateVecIndex", {SIGNED, SIGNED | S8 | S64, SIGNED, SIGNED}},
    {"Arange", {SIGNED, SIGNED | S64, SIGNED, SIGNED}},
    {"Compare Compares CompareScalar", {F | S32, ANY, INTS | F, F}},
    {"Select", {F, ANY, INTS | F, F}},
    {"PairReduceSum BlockReduceSum BlockReduceMax BlockReduceMin", {F, F, F, F}},
    {"ReducePairElem ReduceDataBlock", {F, F, F, F}},
    {"WholeReduceSum WholeReduceMax WholeReduceMin ReduceRepeat", {F, WORDS, WORDS, F}},
    {"ReduceMax ReduceMin", {F, WORDS | I64, WORDS, F}},
    {"ReduceSum", {F, F | I32 | I64, WORDS, F}},
    {"Sort Sort32 MrgSort Extract", {F, F, F, F}},
    {"Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh", {F, F, F, F}},
    {"Log Log2 Log10 Erf Erfc Lgamma Digamma Floor Ceil Round Trunc Frac Fmod", {F, F, F, F}},
    {"Sigmoid Silu Swish Gelu FasterGelu", {F, F, F, F}},
    {"Sign", {F, F | S64, F, F}},
    {"Power", {F | S32, INTS | F | BF, F | S32, F | S32}},
    {"SetAtomicType", {SIGNED | S8 | BF, SIGNED | S8 | BF, SIGNED, SIGNED}},
    // Only the 950 has the rest.
    {"Subs", {NONE, SIGNED | I64 | BF}},
    {"Divs", {NONE, F | I64}},
    {"Ands Ors", {NONE, I16 | I64}},
    {"Neg", {NONE, SIGNED | S8 | S64}},
    {"Prelu Fma Rint IsNan IsInf", {NONE, F}},
    {"Interleave AtomicAdd AtomicMax AtomicMin AtomicExch AtomicCas", {NONE, ANY}},
    {"LogicalNot LogicalAnd LogicalOr LogicalXor", {NONE, ANY}},
    {"BitwiseNot BitwiseAnd BitwiseOr BitwiseXor", {NONE, INTS | I64}},
};
// clang-format on

constexpr uint32_t EXACT = SetOf(Rounding::kNone), RINT = SetOf(Rounding::kRint),
                   TRUNC = SetOf(Rounding::kTrunc);
constexpr uint32_t FIVE = RINT | TRUNC | SetOf(Rounding::kFloor, Rounding::kCeil, Rounding::kRound);
constexpr uint32_t SIX = FIVE | EXACT, ODD = SetOf(Rounding::kOdd);

struct Casts {
  uint32_t from, to;
  ByChip roundings;
};

constexpr uint32_t S4 = SetOf(Type::kInt4), U8 = SetOf(Type::kUint8), U16 = SetOf(Type::kUint16),
                   U32 = SetOf(Type::kUint32);
constexpr uint32_t FLOAT = SetOf(Type::kFloat), DOUBLE = SetOf(Type::kDouble);
constexpr uint32_t HI8 = SetOf(Type::kHiFloat8), FP8 = SetOf(Type::kFloat8E4M3, Type::kFloat8E5M2),
                   MX = SetOf(Type::kFloat4E2M1, Type::kFloat4E1M2, Type::kFloat8E8M0);

// clang-format off
constexpr Casts kCasts[] = {
    {H, FLOAT, {EXACT, EXACT, EXACT, EXACT}},
    {H, I8, {SIX, SIX, SIX, SIX & ~RINT}},
    {H, S4, {SIX, SIX, NONE, EXACT}},
    {H, S16, {FIVE, FIVE, FIVE, RINT}},
    {H | FLOAT, S32, {FIVE, FIVE, FIVE, FIVE}},
    {FLOAT, H, {SIX | ODD, SIX | ODD, SIX | ODD, EXACT | ODD}},
    {FLOAT, FLOAT | BF | S16 | S64, {FIVE, FIVE, FIVE, NONE}},
    {BF | S16, FLOAT, {EXACT, EXACT, EXACT, NONE}},
    {BF, S32, {FIVE, FIVE, FIVE, NONE}},
    {S4, H, {EXACT, EXACT, NONE, EXACT}},
    {I8, H, {EXACT, EXACT, EXACT, EXACT}},
    {S16, H, {SIX, SIX, SIX, EXACT}},
    {S32, H, {ANY, ANY, ANY, ANY}},
    {S32, FLOAT, {SIX, SIX, SIX, EXACT}},
    {S32, S16, {EXACT, EXACT, EXACT, EXACT}},
    {S32, S64, {EXACT, EXACT, EXACT, NONE}},
    {S64, S32, {EXACT, EXACT, EXACT, NONE}},
    {S64, FLOAT, {FIVE, FIVE, FIVE, NONE}},
    // Only the 950 has the rest.
    {H, BF, {NONE, FIVE}},
    {BF, H, {NONE, FIVE}},
    {S4, S16 | BF, {NONE, EXACT}},
    {S8, S16 | S32, {NONE, EXACT}},
    {U8, U16 | U32, {NONE, EXACT}},
    {S16, S4 | U8 | I32, {NONE, EXACT}},
    {U16, U8 | U32, {NONE, EXACT}},
    {I32, U8 | I16, {NONE, EXACT}},
    {S64, DOUBLE, {NONE, FIVE}},
    {DOUBLE, FLOAT | BF, {NONE, FIVE}},
    {DOUBLE, S32 | S64, {NONE, TRUNC}},
    {F, HI8, {NONE, ANY}},
    {HI8, F, {NONE, ANY}},
    {FLOAT, FP8, {NONE, ANY}},
    {FP8, FLOAT, {NONE, ANY}},
    {BF, MX, {NONE, ANY}},
    {MX, BF, {NONE, ANY}},
};
// clang-format on

uint32_t OnThisChip(const ByChip& sets) {
  const size_t column = std::find_if(std::begin(kChips), std::end(kChips), IsChip) - kChips;
  return column < std::size(kChips) ? sets[column] : ANY;
}

const Calls* RowOf(std::string_view call) {
  static const auto rows = [] {
    std::unordered_map<std::string_view, const Calls*> byName;
    for (const Calls& row : kCalls) {
      for (size_t first = 0, end; first < row.names.size(); first = end + 1) {
        end = std::min(row.names.find(' ', first), row.names.size());
        byName[row.names.substr(first, end - first)] = &row;
      }
    }
    return byName;
  }();
  const auto found = rows.find(call);
  return found == rows.end() ? nullptr : found->second;
}

}  // namespace

void RequireType(const char* call, Type type) {
  const Calls* row = RowOf(call);
  if (row && type < Type::kB8 && !(OnThisChip(row->types) & SetOf(type)))
    Report(Kind::kLaunch, "this chip has no %s for %s", call, NameOf(type));
}

bool RegistersCanCast(Type to, Type from) {
  static constexpr auto kTargets = [] {
    std::array<uint32_t, 32> targets{};
    for (size_t type = 0; type < targets.size(); ++type) {
      for (const Casts& row : kCasts) targets[type] |= row.from >> type & 1 ? row.to : NONE;
    }
    // The classic calls make these out of several instructions.
    targets[size_t(Type::kInt32)] &= ~H;
    targets[size_t(Type::kInt64)] &= ~DOUBLE;
    targets[size_t(Type::kDouble)] = NONE;
    return targets;
  }();
  return kTargets[size_t(from)] & SetOf(to);
}

void RequireCast(Type to, Type from, Rounding rounding) {
  constexpr const char* kModes[] = {"NONE",  "RINT",  "FLOOR", "CEIL",
                                    "ROUND", "TRUNC", "ODD",   "HYBRID"};
  if (to >= Type::kB8 || from >= Type::kB8) return;
  RequireRange("roundMode", int(rounding), 0, std::size(kModes) - 1);
  uint32_t roundings = OnThisChip({});
  for (const Casts& row : kCasts) {
    if (row.from & SetOf(from) && row.to & SetOf(to)) roundings |= OnThisChip(row.roundings);
  }
  if (roundings == NONE) {
    Report(Kind::kLaunch, "this chip has no cast from %s to %s", NameOf(from), NameOf(to));
  } else if (!(roundings & SetOf(rounding))) {
    Report(Kind::kLaunch, "this chip has no cast from %s to %s with CAST_%s", NameOf(from),
           NameOf(to), kModes[int(rounding)]);
  }
}

}  // namespace opcov::aicore
