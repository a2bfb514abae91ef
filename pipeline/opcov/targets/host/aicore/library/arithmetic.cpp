// Vector calls that work on each lane by itself.
#include "opcov/ascendc/arithmetic.h"

#include <optional>
#include <string_view>

#include "library/limits.h"
#include "library/repeats.h"
#include "opcov/ascendc/casts.h"
#include "opcov/ascendc/control.h"

namespace opcov::aicore {
namespace {

struct Dequantisation {
  std::optional<float> scale = IsChip(Chip::k950) ? std::optional(1.0f) : std::nullopt;
};

void Dequantise(size_t count, Half* out, const int32_t* in) {
  const std::optional<float> scale = PerCore<Dequantisation>().scale;
  if (!scale) Fail(Kind::kUninitialised, "a cast from int32_t to half needs SetDeqScale first");
  for (size_t i = 0; i < count; ++i) out[i] = in[i] * *scale;
}

Operand Retyped(Operand operand, Type type) {
  operand.type = type;
  return operand;
}

void MapLanes(Op op, const Lanes& lanes, const Operand& dst, const Operand& a, const Operand& b,
              const Operand& c) {
  // A product or a sum of halves need not be a half.
  const bool narrows = BitsOf(a.type) > BitsOf(dst.type);
  const Type type = !narrows ? dst.type : a.type == Type::kInt64 ? a.type : Type::kFloat;
  LaneArray rooms[3], widened[3], result;
  for (Repeats step(lanes, {dst, a, b, c}); step.Next();) {
    const auto load = [&](const Operand& source, int i) -> const void* {
      const void* values = step.Load(source, rooms[i]);
      if (values == nullptr || source.type == type) return values;
      Convert(type, source.type, Rounding::kNone, step.Count(), widened[i].bytes, values);
      return widened[i].bytes;
    };
    Apply(op, type, step.Count(), result.bytes, load(a, 0), load(b, 1), load(c, 2));
    if (narrows)
      Convert(dst.type, type, Rounding::kRint, step.Count(), rooms[0].bytes, result.bytes);
    step.Store(dst, narrows ? rooms[0].bytes : result.bytes);
  }
}

}  // namespace

void Elementwise(const char* name, Op op, const Lanes& lanes, const Operand& dst, const Operand& a,
                 const Operand& b, const Operand& c) {
  const Call call(name, Pipe::kV);
  RequireType(name, a.type);
  if ((op == Op::kAnd || op == Op::kOr) && IsChip(Chip::k910B)) {
    // Whatever the type, its instructions count 16-bit lanes.
    constexpr Type kLane = Type::kUint16;
    return MapLanes(op, lanes, Retyped(dst, kLane), Retyped(a, kLane), Retyped(b, kLane), c);
  }
  MapLanes(op == Op::kMulAdd && IsChip(Chip::k950) ? Op::kFusedMulAdd : op, lanes, dst, a, b, c);
}

void CastLanes(AscendC::RoundMode mode, const Lanes& lanes, const Operand& dst, const Operand& src,
               const char* name) {
  const Call call(name, Pipe::kV);
  const bool changesNothing =
      dst.at == src.at && dst.type == src.type && mode == AscendC::RoundMode::CAST_NONE;
  if (!changesNothing && std::string_view(name) == "Cast")
    RequireCast(dst.type, src.type, Rounding(mode));
  LaneArray room, result;
  for (Repeats step(lanes, {dst, src}); step.Next();) {
    const void* values = step.Load(src, room);
    if (dst.type == Type::kHalf && src.type == Type::kInt32) {
      Dequantise(step.Count(), reinterpret_cast<Half*>(result.bytes),
                 static_cast<const int32_t*>(values));
    } else {
      Convert(dst.type, src.type, Rounding(mode), step.Count(), result.bytes, values,
              OverflowOf(dst.type, src.type, true));
    }
    step.Store(dst, result.bytes);
  }
}

void SetDequantisationScale(float scale) { PerCore<Dequantisation>().scale = scale; }

}  // namespace opcov::aicore
