#include "opcov/ascendc/copies.h"

#include <cstring>

#include "library/limits.h"

namespace opcov::aicore {
namespace {

constexpr int64_t kBlock = kBlockBytes;
constexpr int64_t kMostRows = 4095, kLongestRow = (1 << 21) - 1;

struct CopyModes {
  Op atomic = Op::kCopy;
  Type atomicType = Type::kFloat;
  bool hasPadding = false;
  uint64_t padding = 0;
};

int64_t WholeBlocks(int64_t bytes) { return (bytes + kBlock - 1) / kBlock * kBlock; }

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

}  // namespace

void CopyBlocks(const Rows& rows) {
  const bool loads = IsUnifiedBuffer(rows.to), stores = IsUnifiedBuffer(rows.from);
  const Call call("DataCopy", loads && stores ? Pipe::kV : loads ? Pipe::kMte2 : Pipe::kMte3);
  CheckRows(rows);
  const int64_t bytes = rows.length * kBlock;
  const auto copy = [&](void* to, const void* from, size_t size) {
    if (!loads) return StoreRow(to, from, size, rows.tensor, true);
    const void* values = Read(from, size, rows.tensor);
    std::memmove(Write(to, size), values, size);
  };
  ForEachRow(rows, bytes, bytes + rows.fromGap * kBlock, bytes + rows.toGap * kBlock, copy);
}

void CopyInPadded(const Rows& rows, const Padding& padding, bool compact) {
  const Call call("DataCopyPad", Pipe::kMte2);
  CheckRows(rows);
  if (rows.count == 0 || rows.length == 0) return;
  const CopyModes& modes = PerCore<CopyModes>();
  const int64_t size = BytesOf(rows.type, 1);
  const int64_t left = compact ? 0 : padding.left * size,
                right = compact ? 0 : padding.right * size;
  RequireRange("leftPadding, in bytes,", left, 0, kBlock);
  RequireRange("rightPadding, in bytes,", right, 0, kBlock);
  const void* value = padding.given ? padding.value : modes.hasPadding ? &modes.padding : nullptr;
  const auto pad = [&](char* at, int64_t bytes, const void* rowStart) {
    // With no padding asked for, the rest of the block repeats the row's first element.
    const void* filler = left + right > 0 || (compact && value) ? value : rowStart;
    if (filler == nullptr) return Clobber(at, bytes);
    char block[2 * kBlock + sizeof(uint64_t)];
    Fill(block, filler, size, bytes / size + 1);
    std::memcpy(Write(at, bytes), block, bytes);
  };
  const int64_t filled = compact ? rows.length : WholeBlocks(left + rows.length + right);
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
    pad(static_cast<char*>(rows.to) + total, WholeBlocks(total) - total, values);
}

void CopyOutPadded(const Rows& rows, bool compact) {
  const Call call("DataCopyPad", Pipe::kMte3);
  CheckRows(rows);
  const int64_t fromPitch =
      compact ? rows.length : WholeBlocks(rows.length) + rows.fromGap * kBlock;
  ForEachRow(rows, rows.length, fromPitch, rows.length + rows.toGap,
             [&](void* to, const void* from, size_t bytes) {
               StoreRow(to, from, bytes, rows.tensor, false);
             });
}

void SetPadding(const void* value, size_t bytes) {
  CopyModes& modes = PerCore<CopyModes>();
  modes.hasPadding = true;
  std::memcpy(&modes.padding, value, bytes);
}

void SetAtomicOp(Op op) { PerCore<CopyModes>().atomic = op; }

void SetAtomicType(Type type) { PerCore<CopyModes>().atomicType = type; }

}  // namespace opcov::aicore
