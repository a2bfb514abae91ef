#include "library/repeats.h"

#include <algorithm>
#include <cstring>

#include "library/limits.h"

namespace opcov::aicore {
namespace {

struct MaskRegister {
  bool counts = false;
  uint64_t low = ~uint64_t{0}, high = ~uint64_t{0};
};

uint64_t LowBits(uint64_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

}  // namespace

void SetMaskMode(AscendC::MaskMode mode) {
  PerCore<MaskRegister>().counts = mode == AscendC::MaskMode::COUNTER;
}

void SetMask(const Mask& mask) {
  MaskRegister& state = PerCore<MaskRegister>();
  state.low = mask.isBits ? mask.low : LowBits(mask.low);
  state.high = mask.isBits ? mask.high : mask.low > 64 ? LowBits(mask.low - 64) : 0;
}

std::array<uint64_t, 2> VectorMask() {
  const MaskRegister& state = PerCore<MaskRegister>();
  return {state.low, state.high};
}

int64_t CountInMask() {
  const MaskRegister& state = PerCore<MaskRegister>();
  return state.counts ? int64_t{uint32_t(state.low)} : -1;
}

char* LocalAddress(uint64_t address) {
  char* at = reinterpret_cast<char*>(address);
  return IsUnifiedBuffer(at) ? at : UnifiedBuffer(address);
}

Repeats::Repeats(const Lanes& lanes, std::initializer_list<Operand> operands, bool mayJoin)
    : isCount_(lanes.isCount), resetsMask_(lanes.isCount && lanes.setsMask && !IsChip(Chip::k950)) {
  size_t bits = 8;
  for (const Operand& operand : operands) {
    if (operand.kind != Operand::kTensor) continue;
    bits = std::max(bits, BitsOf(operand.type));
    RequireAligned(operand.at, kBlockBytes, &operand == operands.begin() ? "dst" : "a source");
  }
  active_ = perRepeat_ = 8 * kRepeatBytes / bits;

  MaskRegister& state = PerCore<MaskRegister>();
  if (lanes.isWhole) {
    total_ = lanes.repeats * perRepeat_;
  } else if (resetsMask_ || (isCount_ && IsChip(Chip::k950))) {
    RequireRange("count", int64_t(lanes.mask.low), 0, INT32_MAX);
    total_ = lanes.mask.low;
  } else if (state.counts) {
    if (lanes.setsMask) state.low = lanes.mask.low;
    total_ = uint32_t(state.low);
  } else {
    RequireRange("repeatTime", lanes.repeats, 0, lanes.mostRepeats);
    if (lanes.setsMask) SetMask(lanes.mask);
    mask_ = std::bitset<256>(state.high) << 64 | std::bitset<256>(state.low);
    // The register has 128 bits, so 8-bit lanes go by the number.
    if (perRepeat_ > 128 && lanes.setsMask && !lanes.mask.isBits)
      mask_ = ~std::bitset<256>() >> (256 - std::min<uint64_t>(lanes.mask.low, 256));
    mask_ &= ~std::bitset<256>() >> (256 - perRepeat_);
    while (active_ > 0 && !mask_[active_ - 1]) --active_;
    sparse_ = mask_.count() != active_;
    total_ = active_ ? lanes.repeats * perRepeat_ : 0;
  }

  const Operand& dst = *operands.begin();
  const auto joins = [&](const Operand& operand) {
    if (operand.kind != Operand::kTensor) return true;
    if (dst.kind != Operand::kTensor) return IsDense(operand);
    const uint32_t to = OffsetInUnifiedBuffer(dst.at), from = OffsetInUnifiedBuffer(operand.at);
    const bool same = to == from && BitsOf(dst.type) == BitsOf(operand.type);
    const bool apart =
        to + BytesOf(dst.type, total_) <= from || from + BytesOf(operand.type, total_) <= to;
    return IsDense(operand) && (same || apart);
  };
  mayJoin = mayJoin && !sparse_ && active_ == perRepeat_ &&
            std::all_of(operands.begin(), operands.end(), joins);
  stride_ = mayJoin ? LaneArray::kLanes : perRepeat_;
}

Repeats::~Repeats() {
  if (resetsMask_) PerCore<MaskRegister>() = {};
}

bool Repeats::Next() {
  first_ = next_;
  next_ += stride_;
  if (first_ >= total_) return false;
  count_ = std::min(stride_ == perRepeat_ ? active_ : stride_, total_ - first_);
  return true;
}

bool Repeats::IsDense(const Operand& operand) const {
  return isCount_ || (operand.blockStride == 1 &&
                      operand.repeatStride * kBlockBytes == BytesOf(operand.type, perRepeat_));
}

template <typename Visitor>
void Repeats::ForEachRun(const Operand& operand, Visitor visit) const {
  const size_t bits = BitsOf(operand.type), perBlock = 8 * kBlockBytes / bits;
  const bool dense = IsDense(operand), blocksTouch = dense || operand.blockStride == 1;
  char* start =
      operand.at + (dense ? first_ * bits / 8 : Repeat() * operand.repeatStride * kBlockBytes);
  for (size_t lane = 0, end; lane < count_; lane = end) {
    const size_t limit = blocksTouch ? count_ : std::min(count_, (lane / perBlock + 1) * perBlock);
    end = sparse_ ? lane + 1 : limit;
    while (end < limit && mask_[end] == mask_[lane]) ++end;
    if (!IsActive(lane)) continue;
    const size_t offset = lane * bits / 8;
    const size_t block = offset / kBlockBytes * (blocksTouch ? 1 : operand.blockStride);
    visit(start + block * kBlockBytes + offset % kBlockBytes, offset,
          BytesOf(operand.type, end) - offset);
  }
}

const void* Repeats::Load(const Operand& operand, LaneArray& room) const {
  if (operand.kind == Operand::kAbsent) return nullptr;
  const size_t total = BytesOf(operand.type, count_);
  const void* values = room.bytes;
  if (operand.kind != Operand::kTensor) {
    const size_t size = BytesOf(operand.type, 1);
    const bool isElement = operand.kind == Operand::kElement;
    if (isElement && !element_) std::memcpy(&element_.emplace(), Read(operand.at, size), size);
    Fill(room.bytes, isElement ? &*element_ : &operand.value, size, count_);
    return values;
  }
  if (sparse_) std::memset(room.bytes, 0, total);
  ForEachRun(operand, [&](const char* at, size_t offset, size_t bytes) {
    const void* run = Read(at, bytes);
    if (bytes == total) {
      values = run;
    } else {
      std::memcpy(room.bytes + offset, run, bytes);
    }
  });
  return values;
}

void Repeats::Store(const Operand& operand, const void* values) const {
  ForEachRun(operand, [&](char* at, size_t offset, size_t bytes) {
    std::memmove(Write(at, bytes), static_cast<const char*>(values) + offset, bytes);
  });
}

}  // namespace opcov::aicore
