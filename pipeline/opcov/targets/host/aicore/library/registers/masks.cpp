#include "library/registers/lanes.h"
#include "library/repeats.h"

namespace opcov::aicore::reg {
namespace {

constexpr size_t kBits = kRegisterBytes;

Predicate Repeated(const void* bits, size_t times) {
  return MaskOf(kBits, 1, [&](size_t bit) { return BitOf(bits, bit / times); });
}

}  // namespace

Predicate FirstLanes(size_t bitsPerLane, uint32_t count, size_t every) {
  if (every > 1) return MaskOf(count, bitsPerLane, [=](size_t lane) { return lane % every == 0; });
  constexpr uint64_t kFirstBits[] = {~uint64_t{0}, 0x5555555555555555, 0x1111111111111111,
                                     0x0101010101010101};
  Predicate mask{{}, true};
  int64_t left = count * bitsPerLane;
  for (size_t i = 0; i < std::size(mask.words) && left > 0; ++i, left -= 64)
    mask.words[i] =
        kFirstBits[__builtin_ctz(bitsPerLane)] & (~uint64_t{0} >> std::max<int64_t>(64 - left, 0));
  return mask;
}

void CombineMasks(const Instruction& in, Op op, Predicate& out, const Predicate& a,
                  const Predicate& b) {
  Predicate result = ValueOf(in.name, a);
  for (const auto& [step, other] : {std::pair(op, &b), std::pair(Op::kAnd, in.mask)}) {
    Apply(step, Type::kUint64, std::size(result.words), result.words, result.words,
          ValueOf(in.name, *other).words);
  }
  out = result;
}

void SelectMasks(const Instruction& in, Predicate& out, const Predicate& a, const Predicate& b) {
  const Predicate x = ValueOf(in.name, a), y = ValueOf(in.name, b);
  out = ValueOf(in.name, *in.mask);
  for (size_t i = 0; i < std::size(out.words); ++i)
    out.words[i] = (x.words[i] & out.words[i]) | (y.words[i] & ~out.words[i]);
}

void ResizeMask(const char* name, bool packs, bool high, Predicate& out, const Predicate& from) {
  const Predicate old = ValueOf(name, from);
  const size_t first = high ? kBits / 2 : 0;
  out = MaskOf(kBits / 2, packs ? 1 : 2,
               [&](size_t i) { return BitOf(old.words, packs ? 2 * i : first + i); });
  if (packs && high) std::rotate(out.words, out.words + 2, out.words + 4);
}

void InterleaveMasks(const char* name, bool undoes, size_t bitsPerLane, Predicate& out0,
                     Predicate& out1, const Predicate& a, const Predicate& b) {
  // With a byte for each bit, masks are registers.
  Register bytes[2];
  for (size_t part = 0; part < 2; ++part) {
    const Predicate mask = ValueOf(name, part ? b : a);
    for (size_t bit = 0; bit < kBits; ++bit) bytes[part].bytes[bit] = BitOf(mask.words, bit);
    bytes[part].written = true;
  }
  const Form form{Type(int(Type::kB8) + __builtin_ctz(bitsPerLane)), 1};
  InterleaveRegisters({name, form}, undoes, bytes, bytes + 1, bytes, bytes + 1);
  for (size_t part = 0; part < 2; ++part)
    (part ? out1 : out0) =
        MaskOf(kBits, 1, [&](size_t bit) { return bytes[part].bytes[bit] != 0; });
}

Predicate MaskFromRegister(const Instruction& in, const Register* from, size_t part) {
  const Lanes lanes(in);
  Elements room;
  return Repeated(lanes.Load(from, room) + part * lanes.count / 8, lanes.size);
}

Predicate MaskFromVectorMask(size_t bitsPerLane) {
  return Repeated(VectorMask().data(), bitsPerLane);
}

}  // namespace opcov::aicore::reg
