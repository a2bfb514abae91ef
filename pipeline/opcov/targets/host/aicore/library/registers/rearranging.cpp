#include "library/registers/lanes.h"

namespace opcov::aicore::reg {

void RepeatLane(const Instruction& in, bool last, Register* out, const Register* from) {
  const Lanes lanes(in);
  Elements room;
  const char* lane = lanes.Load(from, room) + (last ? lanes.count - 1 : 0) * lanes.size;
  MapLanes(in, Op::kCopy, out, {nullptr, lane});
}

void CountLanes(const Instruction& in, bool down, Register* out, const void* first) {
  const Lanes lanes(in);
  const Type type = in.form.type;
  uint8_t steps[kRegisterBytes];
  for (size_t i = 0; i < lanes.count; ++i) steps[i] = down ? lanes.count - 1 - i : i;
  Elements result, room;
  // Bytes wrap around.
  Convert(lanes.size == 1 ? Type::kUint8 : type, Type::kUint8, Rounding::kNone, lanes.count,
          result.bytes, steps);
  Apply(Op::kAdd, type, lanes.count, result.bytes, result.bytes,
        lanes.Load({nullptr, first}, room));
  lanes.StoreAll(out, result.bytes);
}

void InterleaveRegisters(const Instruction& in, bool undoes, Register* out0, Register* out1,
                         const Register* a, const Register* b) {
  const Lanes lanes(in);
  const size_t size = lanes.size, half = lanes.count / 2;
  Elements room, results[2];
  for (size_t source = 0; source < 2; ++source) {
    const char* values = lanes.Load(source ? b : a, room);
    for (size_t part = 0; part < 2; ++part) {
      char* result = results[part].bytes;
      if (undoes) CopyEach(size, half, result + source * half * size, 1, values + part * size, 2);
      if (!undoes) CopyEach(size, half, result + source * size, 2, values + part * half * size, 1);
    }
  }
  lanes.StoreAll(out0, results[0].bytes);
  lanes.StoreAll(out1, results[1].bytes);
}

void PackLanes(const Instruction& in, bool high, Register* out, const Register* from) {
  const Lanes lanes(in);
  Elements room;
  Register result{{}, true};
  const size_t first = high ? kRegisterBytes - lanes.count * lanes.size / 2 : 0;
  CopyEach(lanes.size / 2, lanes.count, result.bytes + first, 1, lanes.Load(from, room), 2);
  *out = result;
}

void UnpackLanes(const Instruction& in, bool high, Form to, Register* out, const Register* from) {
  const Lanes source(in), target({in.name, to});
  Elements room, result;
  const size_t first = high ? source.count - target.count : 0;
  Convert(to.type, in.form.type, Rounding::kNone, target.count, result.bytes,
          source.Load(from, room) + first * source.size);
  target.StoreAll(out, result.bytes);
}

void PickLanes(const Instruction& in, Register* out, const Register* from,
               const Register* indices) {
  const Lanes lanes(in);
  Elements rooms[2], result;
  ForWidth(lanes.size, [&](auto element) {
    using T = decltype(element);
    const auto *values = reinterpret_cast<const T*>(lanes.Load(from, rooms[0])),
               *chosen = reinterpret_cast<const T*>(lanes.Load(indices, rooms[1]));
    for (size_t i = 0; i < lanes.count; ++i)
      reinterpret_cast<T*>(result.bytes)[i] = values[chosen[i] & (lanes.count - 1)];
  });
  lanes.StoreAll(out, result.bytes);
}

void SqueezeLanes(const Instruction& in, bool announces, Register* out, const Register* from) {
  const Lanes lanes(in);
  Elements room, result{};
  const char* values = lanes.Load(from, room);
  char* end = result.bytes;
  lanes.ForEachRun([&](size_t first, size_t count) {
    end = std::copy_n(values + first * lanes.size, count * lanes.size, end);
  });
  lanes.StoreAll(out, result.bytes);
  if (announces) Announced() = end - result.bytes;
}

void CountActiveLanes(const Instruction& in, Register* out) {
  const Lanes lanes(in);
  Elements result;
  ForWidth(lanes.size, [&](auto before) {
    for (size_t lane = 0; lane < lanes.count; before += lanes.IsActive(lane++))
      reinterpret_cast<decltype(before)*>(result.bytes)[lane] = before;
  });
  lanes.StoreAll(out, result.bytes);
}

}  // namespace opcov::aicore::reg
