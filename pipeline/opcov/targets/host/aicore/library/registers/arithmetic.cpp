#include <numeric>

#include "library/folding.h"
#include "library/limits.h"
#include "library/registers/lanes.h"
#include "opcov/ascendc/control.h"
#include "opcov/ascendc/selection.h"

namespace opcov::aicore::reg {
namespace {

void FlushSubnormals(Type type, size_t count, char* out, const char* in) {
  const auto flush = [&](auto exponent) {
    using Bits = decltype(exponent);
    constexpr Bits kSign = Bits(1) << (8 * sizeof(Bits) - 1);
    for (size_t i = 0; i < count; ++i) {
      const Bits bits = reinterpret_cast<const Bits*>(in)[i];
      reinterpret_cast<Bits*>(out)[i] = bits & exponent ? bits : bits & kSign;
    }
  };
  type == Type::kHalf ? flush(uint16_t{0x7C00}) : flush(uint32_t{0x7F800000});
}

// Types of 4 bits are cast in pairs.
size_t UnitOf(Type type, Type other) { return BytesOf(type, BitsOf(other) == 4 ? 2 : 1); }

}  // namespace

void MapLanes(const Instruction& in, Op op, Register* out, Source a, Source b, Source c) {
  const Lanes lanes(in);
  Elements rooms[3], result;
  Apply(op, BitsOf(in.form.type) == 4 ? Type::kB8 : in.form.type, lanes.count, result.bytes,
        lanes.Load(a, rooms[0]), lanes.Load(b, rooms[1]), lanes.Load(c, rooms[2]));
  lanes.Store(out, result);
}

void MapNormalLanes(const Instruction& in, Op op, Register* out, Source a, Source b) {
  const Type type = in.form.type;
  if (type != Type::kHalf && type != Type::kFloat) return MapLanes(in, op, out, a, b);
  const Lanes lanes(in);
  Elements x, y;
  FlushSubnormals(type, lanes.count, x.bytes, lanes.Load(a, x));
  if (b.registers) FlushSubnormals(type, lanes.count, y.bytes, lanes.Load(b, y));
  Apply(op, type, lanes.count, x.bytes, x.bytes, b.registers ? y.bytes : nullptr);
  FlushSubnormals(type, lanes.count, x.bytes, x.bytes);
  lanes.Store(out, x);
}

void RelateLanes(const Instruction& in, Relation relation, Predicate& out, Source a, Source b) {
  const Lanes lanes(in);
  Elements x, y;
  bool holds[kRegisterBytes];
  CompareElements(relation, in.form.type, lanes.count, holds, lanes.Load(a, x), lanes.Load(b, y));
  out = lanes.Where([&](size_t lane) { return holds[lane]; });
}

void ChooseLanes(const Instruction& in, Register* out, const Register* a, const Register* b) {
  const Lanes lanes(in);
  Elements result, room;
  std::memmove(result.bytes, lanes.Load(a, result), lanes.count * lanes.size);
  lanes.Blend(result, lanes.Load(b, room));
  lanes.StoreAll(out, result.bytes);
}

void AddWithCarry(const Instruction& in, bool subtracts, Predicate& carryOut, Register* out,
                  const Register* a, const Register* b, const Predicate* carryIn) {
  const Lanes lanes(in), carried({in.name, in.form, carryIn});
  Elements rooms[2], result;
  const auto *x = reinterpret_cast<const uint32_t*>(lanes.Load(a, rooms[0])),
             *y = reinterpret_cast<const uint32_t*>(lanes.Load(b, rooms[1]));
  carryOut = lanes.Where([&](size_t i) {
    const uint64_t sum =
        uint64_t{x[i]} + (subtracts ? ~y[i] : y[i]) + (carryIn ? carried.IsActive(i) : subtracts);
    reinterpret_cast<uint32_t*>(result.bytes)[i] = sum;
    return sum >> 32 != 0;
  });
  lanes.Store(out, result);
}

void MultiplyWide(const Instruction& in, Register* low, Register* high, const Register* a,
                  const Register* b) {
  const Form wide{in.form.type == Type::kInt32 ? Type::kInt64 : Type::kUint64, 2};
  Register x[2], y[2];
  UnpackLanes({in.name, in.form}, false, wide, x, a);
  UnpackLanes({in.name, in.form}, false, wide, y, b);
  MapLanes({in.name, wide, in.mask}, Op::kMul, x, {x}, {y});
  *low = x[0];
  *high = x[1];
}

void TakeModulus(const Instruction& in, Register* out, const Register* from) {
  const Lanes lanes(in);
  const Type part = PartOf(in.form.type);
  Elements room, parts[2]{};
  const char* values = lanes.Load(from, room);
  for (size_t i = 0; i < 2; ++i)
    CopyEach(lanes.size / 2, lanes.count, parts[i].bytes, 1, values + i * lanes.size / 2, 2);
  Apply(Op::kHypot, part, lanes.count, parts[0].bytes, parts[0].bytes, parts[1].bytes);
  Register result{{}, true};
  lanes.ForEachRun([&](size_t first, size_t count) {
    std::copy_n(parts[0].bytes + BytesOf(part, first), BytesOf(part, count),
                result.bytes + BytesOf(part, first));
  });
  *out = result;
}

void CastRegister(const Instruction& in, Form to, Rounding rounding, bool saturates, int position,
                  Register* out, const Register* from) {
  const Type type = in.form.type;
  const Lanes source(in, UnitOf(type, to.type)),
      target({in.name, to, in.mask, true}, UnitOf(to.type, type));
  const size_t count = std::min(source.count, target.count);
  const size_t fromStep = source.count / count, toStep = target.count / count;
  const bool placed = size_t(position) < fromStep * toStep || source.count == target.count;
  if (!placed || (type != to.type && !RegistersCanCast(to.type, type))) {
    const Call call(in.name, Pipe::kV);
    Fail(Kind::kLaunch, "this chip has no cast from %s to %s%s", NameOf(type), NameOf(to.type),
         placed ? "" : " with this RegLayout");
  }
  const size_t fromFirst = fromStep > 1 ? position : 0, toFirst = toStep > 1 ? position : 0;

  Elements room, picked, converted, result{};
  CopyEach(source.size, count, picked.bytes, 1, source.Load(from, room) + fromFirst * source.size,
           fromStep);
  Convert(to.type, type, rounding, count * source.size * 8 / BitsOf(type), converted.bytes,
          picked.bytes, OverflowOf(to.type, type, saturates));
  for (size_t i = 0; !source.AllActive() && i < count; ++i) {
    if (!source.IsActive(i * fromStep + fromFirst))
      std::memset(converted.bytes + i * target.size, 0, target.size);
  }
  CopyEach(target.size, count, result.bytes + toFirst * target.size, toStep, converted.bytes, 1);
  in.merges ? target.Store(out, result) : target.StoreAll(out, result.bytes);
}

void FoldLanes(const Instruction& in, Op op, size_t bytes, Form to, Register* out,
               const Register* from) {
  const Lanes lanes(in), target({in.name, to});
  Elements room, result{};
  const char* elements = lanes.Load(from, room);
  Values values(op, to.type);
  values.Append(elements, in.form.type, lanes.count);
  for (size_t lane = 0; !lanes.AllActive() && lane < lanes.count; ++lane) {
    if (!lanes.IsActive(lane)) values.Neutralise(lane);
  }
  values.Fold(bytes / lanes.size);
  std::memcpy(result.bytes, values.At(0), values.Count() * target.size);
  for (uint64_t lane = 0; op != Op::kAdd && values.Count() == 1 && lane < lanes.count; ++lane) {
    if (!lanes.IsActive(lane) || !IsSame(to.type, elements + lane * lanes.size, result.bytes))
      continue;
    std::memcpy(result.bytes + target.size, &lane, target.size);
    break;
  }
  target.StoreAll(out, result.bytes);
}

void CountValues(const Instruction& in, int firstValue, bool accumulates, Register* counts,
                 const Register* from) {
  const Lanes lanes(in);
  Elements room;
  const char* values = lanes.Load(from, room);
  uint16_t found[256]{};
  for (size_t lane = 0; lane < lanes.count; ++lane)
    found[uint8_t(values[lane])] += lanes.IsActive(lane);
  if (accumulates) std::partial_sum(found, std::end(found), found);
  Register more{{}, true};
  std::memcpy(more.bytes, found + firstValue, kRegisterBytes);
  MapLanes({in.name, {Type::kUint16, 1}}, Op::kAdd, counts, {counts}, {&more});
}

}  // namespace opcov::aicore::reg
