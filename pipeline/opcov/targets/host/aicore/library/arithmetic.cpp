// Vector calls that work on each lane by itself.
#include "opcov/ascendc/arithmetic.h"

#include <optional>

#include "library/repeats.h"
#include "opcov/ascendc/casts.h"

namespace opcov::aicore {
namespace {

struct Dequantisation {
  std::optional<float> scale;
};

void Dequantise(size_t count, Half* out, const int32_t* in) {
  const std::optional<float> scale = PerCore<Dequantisation>().scale;
  if (!scale) Fail(Kind::kUninitialised, "a cast from int32_t to half needs SetDeqScale first");
  for (size_t i = 0; i < count; ++i) out[i] = in[i] * *scale;
}

}  // namespace

void Elementwise(const char* name, Op op, const Lanes& lanes, const Operand& dst, const Operand& a,
                 const Operand& b, const Operand& c) {
  const Call call(name, Pipe::kV);
  LaneArray rooms[3], widened[3], result;
  for (Repeats step(lanes, {dst, a, b, c}); step.Next();) {
    const auto load = [&](const Operand& source, int i) -> const void* {
      const void* values = step.Load(source, rooms[i]);
      if (values == nullptr || source.type == dst.type) return values;
      Convert(dst.type, source.type, Rounding::kNone, step.Count(), widened[i].bytes, values);
      return widened[i].bytes;
    };
    Apply(op, dst.type, step.Count(), result.bytes, load(a, 0), load(b, 1), load(c, 2));
    step.Store(dst, result.bytes);
  }
}

void CastLanes(AscendC::RoundMode mode, const Lanes& lanes, const Operand& dst,
               const Operand& src) {
  const Call call("Cast", Pipe::kV);
  LaneArray room, result;
  for (Repeats step(lanes, {dst, src}); step.Next();) {
    const void* values = step.Load(src, room);
    if (dst.type == Type::kHalf && src.type == Type::kInt32) {
      Dequantise(step.Count(), reinterpret_cast<Half*>(result.bytes),
                 static_cast<const int32_t*>(values));
    } else {
      Convert(dst.type, src.type, Rounding(mode), step.Count(), result.bytes, values);
    }
    step.Store(dst, result.bytes);
  }
}

void SetDequantisationScale(float scale) { PerCore<Dequantisation>().scale = scale; }

}  // namespace opcov::aicore
