#include "opcov/ascendc/copies.h"

#include <algorithm>
#include <cstring>

#include "library/limits.h"
#include "opcov/ascendc/queues.h"

namespace opcov::aicore {
namespace {

constexpr int64_t kBlock = kBlockBytes;
constexpr int64_t kMostRows = 4095, kLongestRow = (1 << 21) - 1;

const AscendC::LoopModeParams kOnce(1, 1, 0, 0, 0, 0);

struct CopyModes {
  Op atomic = Op::kCopy;
  Type atomicType = Type::kFloat;
  bool hasPadding = false;
  uint64_t padding = 0;
  // By DataCopyMVType.
  AscendC::LoopModeParams loops[2] = {kOnce, kOnce};
};

void CheckRows(const Rows& rows) {
  RequireRange("blockCount", rows.count, 0, kMostRows);
  RequireRange("blockLen", rows.length, 0, kLongestRow);
  if (IsUnifiedBuffer(rows.to)) RequireAligned(rows.to, kBlock, "dst");
  if (IsUnifiedBuffer(rows.from)) RequireAligned(rows.from, kBlock, "src");
}

// Calls copy(to, from, bytes) for each row, or once if the rows touch.
template <typename Copy>
void ForEachRow(const Rows& rows, int64_t bytes, int64_t fromPitch, int64_t toPitch, Copy copy) {
  auto* to = static_cast<char*>(rows.to);
  const auto* from = static_cast<const char*>(rows.from);
  if (bytes == 0) return;
  if (fromPitch == bytes && toPitch == bytes) return copy(to, from, bytes * rows.count);
  for (int64_t row = 0; row < rows.count; ++row)
    copy(to + row * toPitch, from + row * fromPitch, bytes);
}

void StoreRow(void* to, const void* from, size_t bytes, const void* tensor, bool inBlocks) {
  const CopyModes& modes = PerCore<CopyModes>();
  const void* values = Read(from, bytes);
  if (modes.atomic == Op::kCopy) {
    std::memmove((inBlocks ? WriteBlocks : Write)(to, bytes, tensor), values, bytes);
    return;
  }
  void* sums = Update(to, bytes, tensor);
  Apply(modes.atomic, modes.atomicType, bytes / BytesOf(modes.atomicType, 1), sums, sums, values);
}

// Calls copy(rows) for each turn of the loops that SetLoopModePara has set.
template <typename Copy>
void Loop(const char* name, const Rows& rows, Copy copy) {
  const bool loads = IsUnifiedBuffer(rows.to), stores = IsUnifiedBuffer(rows.from);
  const Call call(name, loads && stores ? Pipe::kV : loads ? Pipe::kMte2 : Pipe::kMte3);
  const AscendC::LoopModeParams& loops =
      loads && stores ? kOnce : PerCore<CopyModes>().loops[loads];
  for (uint64_t outer = 0; outer < loops.loop2Size; ++outer) {
    for (uint64_t inner = 0; inner < loops.loop1Size; ++inner) {
      Rows turn = rows;
      turn.to =
          static_cast<char*>(rows.to) + outer * loops.loop2DstStride + inner * loops.loop1DstStride;
      turn.from = static_cast<const char*>(rows.from) + outer * loops.loop2SrcStride +
                  inner * loops.loop1SrcStride;
      CheckRows(turn);
      copy(turn);
    }
  }
}

void MoveBlocks(const Rows& rows) {
  const bool loads = IsUnifiedBuffer(rows.to);
  const int64_t bytes = rows.length * kBlock;
  const auto copy = [&](void* to, const void* from, size_t size) {
    if (!loads) return StoreRow(to, from, size, rows.tensor, true);
    const void* values = Read(from, size, rows.tensor);
    std::memmove(Write(to, size), values, size);
  };
  ForEachRow(rows, bytes, bytes + rows.fromGap * kBlock, bytes + rows.toGap * kBlock, copy);
}

void MoveIn(const Rows& rows, const Padding& padding, bool compact) {
  if (rows.count == 0 || rows.length == 0) return;
  const CopyModes& modes = PerCore<CopyModes>();
  const int64_t size = BytesOf(rows.type, 1);
  const int64_t left = compact ? 0 : padding.left * size,
                right = compact ? 0 : padding.right * size;
  RequireRange("leftPadding, in bytes,", left, 0, kBlock);
  RequireRange("rightPadding, in bytes,", right, 0, kBlock);
  const void* value = padding.given ? padding.value : modes.hasPadding ? &modes.padding : nullptr;
  const bool padsAlways = value && (compact || (padding.given && IsChip(Chip::k950)));
  const auto pad = [&](char* at, int64_t bytes, const void* rowStart) {
    if (bytes == 0) return;
    // With no padding asked for, the rest of the block repeats the row's first element.
    const void* filler = left + right > 0 || padsAlways ? value : rowStart;
    if (filler == nullptr) return Clobber(at, bytes);
    char block[2 * kBlock + sizeof(uint64_t)];
    Fill(block, filler, size, bytes / size + 1);
    std::memcpy(Write(at, bytes), block, bytes);
  };
  const int64_t filled = compact ? rows.length : RoundUp(left + rows.length + right, kBlock);
  const void* values = nullptr;
  const auto copy = [&](char* to, const char* from, int64_t bytes) {
    values = Read(from, bytes, rows.tensor);
    pad(to, left, values);
    std::memcpy(Write(to + left, bytes), values, bytes);
    pad(to + left + bytes, filled - left - rows.length, values);
  };
  ForEachRow(rows, rows.length, rows.length + rows.fromGap,
             filled + (compact ? 0 : rows.toGap * kBlock), copy);
  if (const int64_t total = rows.count * rows.length; compact)
    pad(static_cast<char*>(rows.to) + total, RoundUp(total, kBlock) - total, values);
}

void MoveOut(const Rows& rows, bool compact) {
  const int64_t fromPitch =
      compact ? rows.length : RoundUp(rows.length, kBlock) + rows.fromGap * kBlock;
  ForEachRow(rows, rows.length, fromPitch, rows.length + rows.toGap,
             [&](void* to, const void* from, size_t bytes) {
               StoreRow(to, from, bytes, rows.tensor, false);
             });
}

}  // namespace

void CopyBlocks(const Rows& rows) { Loop("DataCopy", rows, MoveBlocks); }

void CopyInPadded(const Rows& rows, const Padding& padding, bool compact) {
  Loop("DataCopyPad", rows, [&](const Rows& turn) { MoveIn(turn, padding, compact); });
}

void CopyOutPadded(const Rows& rows, bool compact) {
  Loop("DataCopyPad", rows, [&](const Rows& turn) { MoveOut(turn, compact); });
}

void SetLoops(const AscendC::LoopModeParams& loops, AscendC::DataCopyMVType way) {
  const Call call("SetLoopModePara", Pipe::kS);
  if (!IsChip(Chip::k950)) Report(Kind::kLaunch, "this chip has no loop mode");
  RequireRange("loop1Size", loops.loop1Size, 0, kLongestRow);
  RequireRange("loop2Size", loops.loop2Size, 0, kLongestRow);
  PerCore<CopyModes>().loops[int(way)] = loops;
}

void FillGlobal(const char* name, const Rows& row) {
  const LocalView room = FreeSpace();
  const int64_t size = BytesOf(row.type, 1), total = row.count * size;
  const int64_t piece = std::min({total, int64_t{room.bytes}, AscendC::MAX_REPEAT_TIMES * kBlock});
  if (total == 0) return;
  {
    const Call call(name, Pipe::kV);
    if (piece == 0) Fail(Kind::kLaunch, "it needs a TPipe with free space in the unified buffer");
    Fill(Write(room.at, piece), row.from, size, piece / size);
  }
  Order(Pipe::kV, Pipe::kMte3);
  const Call call(name, Pipe::kMte3);
  for (int64_t done = 0; done < total; done += piece)
    StoreRow(static_cast<char*>(row.to) + done, room.at, std::min(piece, total - done), row.tensor,
             false);
}

void SetPadding(const void* value, size_t bytes) {
  CopyModes& modes = PerCore<CopyModes>();
  modes.hasPadding = true;
  std::memcpy(&modes.padding, value, bytes);
}

void SetAtomicOp(Op op) { PerCore<CopyModes>().atomic = op; }

void SetAtomicType(Type type) {
  const Call call("SetAtomicType", Pipe::kS);
  RequireType("SetAtomicType", type);
  PerCore<CopyModes>().atomicType = type;
}

}  // namespace opcov::aicore
