#include "opcov/ascendc/selection.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "library/limits.h"
#include "library/repeats.h"

namespace opcov::aicore {
namespace {

using AscendC::SELMODE;

// The 910B's Select keeps an operand here.
constexpr uint32_t kReservedOffset = 184 << 10;

struct Registers {
  // Bits, a scalar or an address, as Select's mode says.
  uint8_t compare[kBlockBytes] = {};
  uint64_t kept = 0;
};
constexpr size_t kCompareBytes = 16;

bool BitAt(const void* bits, size_t index) {
  return static_cast<const uint8_t*>(bits)[index / 8] >> index % 8 & 1;
}

void Pack(const bool* flags, size_t bytes, uint8_t* bits) {
  for (size_t i = 0; i < bytes; ++i) {
    uint64_t eight;
    std::memcpy(&eight, flags + 8 * i, sizeof eight);
    bits[i] = eight * 0x0102040810204080 >> 56;
  }
}

template <typename T>
void Choose(size_t count, void* out, const void* bits, const void* a, const void* b) {
  for (size_t i = 0; i < count; ++i) {
    const T chosen = -T(BitAt(bits, i));
    static_cast<T*>(out)[i] =
        (static_cast<const T*>(a)[i] & chosen) | (static_cast<const T*>(b)[i] & ~chosen);
  }
}

}  // namespace

void CompareElements(Relation relation, Type type, size_t count, bool* out, const void* a,
                     const void* b) {
  Relate(relation, type, count, out, a, b);
  if (!IsReplay()) return;
  const size_t size = BytesOf(type, 1);
  for (size_t i = 0; i < count; ++i) {
    const char *x = static_cast<const char*>(a) + i * size,
               *y = static_cast<const char*>(b) + i * size;
    if (const char* both = EqualsByChance(x, size) ? y : EqualsByChance(y, size) ? x : nullptr)
      Relate(relation, type, 1, out + i, both, both);
  }
}

void CompareLanes(const char* name, AscendC::CMPMODE mode, const Lanes& asked, const Operand& bits,
                  const Operand& a, const Operand& b) {
  const Call call(name, Pipe::kV);
  RequireType(name, a.type);
  if (IsChip(Chip::k910B) && a.type == Type::kInt32 && mode != AscendC::CMPMODE::EQ)
    Report(Kind::kLaunch, "this chip compares int32_t only with CMPMODE::EQ");
  const bool toRegister = bits.kind == Operand::kAbsent;
  if (!toRegister) RequireAligned(bits.at, kBlockBytes, "dst");
  const size_t perRepeat = LanesPerRepeat(a.type);
  // These chips compare whole repeats only, and leave out what remains of a count.
  const bool whole = !toRegister && (IsChip(Chip::k910B) || IsChip(Chip::k310P));
  const Lanes lanes =
      whole ? Lanes::Whole(asked.isCount ? asked.mask.low / perRepeat : asked.repeats) : asked;
  LaneArray rooms[2];
  for (Repeats step(lanes, {{}, a, b}); step.Next();) {
    const size_t bytes = (step.Count() + perRepeat - 1) / perRepeat * perRepeat / 8;
    bool flags[LaneArray::kLanes];
    CompareElements(Relation(mode), a.type, step.Count(), flags, step.Load(a, rooms[0]),
                    step.Load(b, rooms[1]));
    for (size_t lane = 0; lane < 8 * bytes; ++lane)
      flags[lane] = lane < step.Count() && step.IsActive(lane) && flags[lane];
    if (toRegister)
      return Pack(flags, std::min(bytes, kCompareBytes), PerCore<Registers>().compare);
    Pack(flags, bytes, static_cast<uint8_t*>(Write(bits.at + step.First() / 8, bytes)));
  }
}

void SelectLanes(SELMODE mode, const Lanes& lanes, const Operand& dst, const Operand& bits,
                 const Operand& a, const Operand& given) {
  const CompoundCall call("Select");
  RequireType("Select", dst.type);
  const uint8_t* compare = PerCore<Registers>().compare;
  const size_t size = BytesOf(dst.type, 1);
  Operand b = given;
  if (b.kind == Operand::kAbsent) {
    b = Operand::Scalar(uint64_t{0});
    b.type = dst.type;
    std::memcpy(&b.value, compare, size);
  }
  const bool hasScalar = a.kind != Operand::kTensor || b.kind != Operand::kTensor;
  if (!IsChip(Chip::k950) &&
      (b.kind == Operand::kScalar) != (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE))
    Report(Kind::kLaunch, "VSEL_TENSOR_SCALAR_MODE is the mode for a scalar, and for nothing else");
  const bool sameBits = mode == SELMODE::VSEL_CMPMASK_SPR && !hasScalar;
  const char* from = bits.at;
  if (bits.kind != Operand::kAbsent) {
    RequireAligned(from, sameBits ? kCompareBytes : kBlockBytes, "selMask");
  } else if (!sameBits) {
    uint32_t offset;
    std::memcpy(&offset, compare, sizeof offset);
    from = UnifiedBuffer(offset);
  }
  if (IsChip(Chip::k910B) && !sameBits && bits.at && given.kind != Operand::kAbsent &&
      CurrentLaunch().unifiedBufferBytes > kReservedOffset)
    Clobber(UnifiedBuffer(kReservedOffset), kBlockBytes);

  const auto choose = size == 1   ? Choose<uint8_t>
                      : size == 2 ? Choose<uint16_t>
                      : size == 4 ? Choose<uint32_t>
                                  : Choose<uint64_t>;
  LaneArray rooms[2], result;
  for (Repeats step(lanes, {dst, a, b}, !sameBits); step.Next();) {
    const void* chosen =
        from ? Read(from + (sameBits ? 0 : step.First() / 8), (step.Count() + 7) / 8) : compare;
    choose(step.Count(), result.bytes, chosen, step.Load(a, rooms[0]), step.Load(b, rooms[1]));
    step.Store(dst, result.bytes);
  }
}

void LoadCompareRegister(const char* from) {
  const Call call("SetCmpMask", Pipe::kV);
  RequireAligned(from, kCompareBytes, "src");
  std::memcpy(PerCore<Registers>().compare, Read(from, kCompareBytes), kCompareBytes);
}

void StoreCompareRegister(char* to) {
  const Call call("GetCmpMask", Pipe::kV);
  RequireAligned(to, kCompareBytes, "dst");
  std::memcpy(Write(to, kCompareBytes), PerCore<Registers>().compare, kCompareBytes);
}

uint64_t KeepLanes(const Operand& dst, const Operand& src, const Operand& pattern, bool counts,
                   uint32_t count, const AscendC::GatherMaskParams& params) {
  constexpr uint8_t kPatterns[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
  const Call call("GatherMask", Pipe::kV);
  RequireType("GatherMask", src.type);
  for (const Operand& operand : {dst, src, pattern})
    RequireAligned(operand.at, kBlockBytes, "each tensor");
  const bool fixed = pattern.kind == Operand::kScalar;
  if (fixed)
    RequireRange("src1Pattern", pattern.value, 1, std::size(kPatterns) - IsChip(Chip::k310P));
  const size_t size = BytesOf(src.type, 1), perRepeat = LanesPerRepeat(src.type);
  // The 310P's count is that of all repeats, and the others' that of each.
  const bool countsAll = counts && IsChip(Chip::k310P);
  const size_t repeats = countsAll ? (count + perRepeat - 1) / perRepeat : params.repeatTimes;
  uint64_t kept = 0;
  std::vector<char> chosen;
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    const size_t lanes = countsAll ? std::min(perRepeat, count - repeat * perRepeat)
                         : counts  ? count
                                   : perRepeat;
    const char* row = src.at + repeat * params.src0RepeatStride * kBlockBytes;
    const void* bits =
        fixed ? nullptr
              : Read(pattern.at + repeat * params.src1RepeatStride * kBlockBytes, (lanes + 7) / 8);
    const size_t perRun = params.src0BlockStride == 1 ? lanes : kBlockBytes / size;
    size_t bytes = 0;
    for (size_t first = 0; first < lanes; first += perRun) {
      const size_t run = std::min(perRun, lanes - first);
      const auto* values =
          static_cast<const char*>(Read(row + first * size * params.src0BlockStride, run * size));
      chosen.resize(bytes + run * size);
      for (size_t i = 0; i < run; ++i) {
        if (!(fixed ? BitAt(&kPatterns[pattern.value - 1], (first + i) % 8)
                    : BitAt(bits, first + i)))
          continue;
        CopyElement(&chosen[bytes], values + i * size, size);
        bytes += size;
      }
    }
    std::copy_n(chosen.data(), bytes, static_cast<char*>(Write(dst.at + kept * size, bytes)));
    kept += bytes / size;
  }
  SetMaskMode(AscendC::MaskMode::NORMAL);
  // The scalar unit waits for the count.
  Order(Pipe::kV, Pipe::kS);
  return PerCore<Registers>().kept = kept;
}

uint64_t LanesKept() { return PerCore<Registers>().kept; }

}  // namespace opcov::aicore
