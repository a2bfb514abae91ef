#include "opcov/ascendc/rearranging.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "library/limits.h"
#include "library/repeats.h"
#include "library/temporaries.h"

namespace opcov::aicore {
namespace {

using AscendC::TransposeType;

constexpr size_t kBlocksPerRepeat = 8, kListBlocks = 16;

// Signed, since a device adds them in 32 bits.
const int32_t* ReadOffsets(const Operand& offsets, size_t first, size_t count) {
  RequireAligned(offsets.at, kBlockBytes, "the tensor of offsets");
  return static_cast<const int32_t*>(
      Read(offsets.at + first * sizeof(int32_t), count * sizeof(int32_t)));
}

char* BlockOf(const Operand& dst, size_t block) {
  const size_t blockStride = std::max<size_t>(dst.blockStride, 1);
  return dst.at + kBlockBytes * (block / kBlocksPerRepeat * dst.repeatStride +
                                 block % kBlocksPerRepeat * blockStride);
}

std::vector<char> ReadAll(const Operand& src, size_t count) {
  RequireAligned(src.at, kBlockBytes, "src");
  const size_t bytes = BytesOf(src.type, count);
  const auto* values = static_cast<const char*>(Read(src.at, bytes));
  return {values, values + bytes};
}

// Element i of `dst` comes from element source(i).
template <typename Source>
void Permute(const Operand& dst, const std::vector<char>& values, size_t count, Source source) {
  RequireAligned(dst.at, kBlockBytes, "dst");
  const size_t size = BytesOf(dst.type, 1);
  auto* to = static_cast<char*>(Write(dst.at, count * size));
  for (size_t i = 0; i < count; ++i) CopyElement(to + i * size, &values[source(i) * size], size);
}

char* BlockAt(uint64_t address) {
  RequireAligned(LocalAddress(address), kBlockBytes, "each address");
  return LocalAddress(address);
}

}  // namespace

void GatherLanes(const Lanes& lanes, const Operand& dst, const Operand& src, const Operand& offsets,
                 uint32_t base) {
  const Call call("Gather", Pipe::kV);
  RequireType("Gather", dst.type);
  const size_t size = BytesOf(dst.type, 1);
  const char* start = src.at + int32_t(base);
  LaneArray result;
  for (Repeats step(lanes, {dst}); step.Next();) {
    const int32_t* at = ReadOffsets(offsets, step.First(), step.Count());
    int64_t lowest = INT32_MAX, highest = INT32_MIN, anyBits = 0;
    for (size_t lane = 0; lane < step.Count(); ++lane) {
      if (!step.IsActive(lane)) continue;
      lowest = std::min<int64_t>(lowest, at[lane]);
      highest = std::max<int64_t>(highest, at[lane]);
      anyBits |= base + at[lane];
    }
    if (anyBits % size) Report(Kind::kAlignment, "an offset is not a multiple of %zu bytes", size);
    // One read of all that lies between. A replay tells whether a doubted byte was really used.
    const auto* values = static_cast<const char*>(Read(start + lowest, highest - lowest + size));
    for (size_t lane = 0; lane < step.Count(); ++lane) {
      if (step.IsActive(lane))
        CopyElement(result.bytes + lane * size, values + (at[lane] - lowest), size);
    }
    step.Store(dst, result.bytes);
  }
}

void ScatterLanes(const Lanes& lanes, const Operand& dst, const Operand& src,
                  const Operand& offsets, uint32_t base) {
  const Call call("Scatter", Pipe::kV);
  RequireType("Scatter", dst.type);
  const size_t size = BytesOf(dst.type, 1);
  LaneArray room;
  for (Repeats step(lanes, {{}, src}, false); step.Next();) {
    const int32_t* at = ReadOffsets(offsets, step.First(), step.Count());
    const auto* values = static_cast<const char*>(step.Load(src, room));
    for (size_t lane = 0; lane < step.Count(); ++lane) {
      if (!step.IsActive(lane)) continue;
      char* to = dst.at + int32_t(base + at[lane]);
      RequireAligned(to, size, "each element");
      std::memmove(Write(to, size), values + lane * size, size);
    }
  }
}

void GatherBlocks(const Operand& dst, const Operand& src, const Operand& offsets, int repeats) {
  const Call call("Gatherb", Pipe::kV);
  RequireType("Gatherb", dst.type);
  RequireAligned(dst.at, kBlockBytes, "dst");
  const int32_t* at = ReadOffsets(offsets, 0, repeats * kBlocksPerRepeat);
  for (size_t block = 0; block < repeats * kBlocksPerRepeat; ++block) {
    RequireAligned(src.at + at[block], kBlockBytes, "each block");
    const void* values = Read(src.at + at[block], kBlockBytes);
    std::memmove(Write(BlockOf(dst, block), kBlockBytes), values, kBlockBytes);
  }
}

void FillBlocks(const Operand& dst, const Operand& src, int repeats) {
  const Call call("Brcb", Pipe::kV);
  RequireType("Brcb", dst.type);
  RequireAligned(dst.at, kBlockBytes, "dst");
  const size_t size = BytesOf(dst.type, 1);
  const std::vector<char> values = ReadAll(src, repeats * kBlocksPerRepeat);
  for (size_t block = 0; block < repeats * kBlocksPerRepeat; ++block)
    Fill(Write(BlockOf(dst, block), kBlockBytes), &values[block * size], size, kBlockBytes / size);
}

void NumberLanes(const char* name, const Lanes& lanes, const Operand& dst, const Operand& first,
                 const Operand& increment) {
  // Before the 950, the scalar unit writes the first block, and the vector unit waits for it.
  const bool scalarFirst = !IsChip(Chip::k950) && lanes.isCount && lanes.mask.low > 0;
  const bool onlyScalar = scalarFirst && BytesOf(dst.type, lanes.mask.low) <= kBlockBytes;
  if (scalarFirst && CurrentLaunch().autoSync)
    StoreScalar(name, dst.at, &first.value, BytesOf(dst.type, 1), nullptr);
  if (scalarFirst) Order(Pipe::kS, Pipe::kV);
  const Call call(name, onlyScalar ? Pipe::kS : Pipe::kV);
  RequireType(name, dst.type);
  const Type type = dst.type == Type::kHalf ? Type::kFloat : dst.type;
  uint64_t start, size;
  Convert(type, dst.type, Rounding::kNone, 1, &start, &first.value);
  Convert(type, dst.type, Rounding::kNone, 1, &size, &increment.value);
  LaneArray numbers, starts, sizes;
  for (Repeats step(lanes, {dst}); step.Next();) {
    int32_t indices[LaneArray::kLanes];
    std::iota(indices, indices + step.Count(), step.First());
    Convert(type, Type::kInt32, Rounding::kRint, step.Count(), numbers.bytes, indices);
    Fill(starts.bytes, &start, BytesOf(type, 1), step.Count());
    Fill(sizes.bytes, &size, BytesOf(type, 1), step.Count());
    Apply(Op::kMulAdd, type, step.Count(), numbers.bytes, numbers.bytes, sizes.bytes, starts.bytes);
    Convert(dst.type, type, Rounding::kNone, step.Count(), starts.bytes, numbers.bytes);
    step.Store(dst, starts.bytes);
  }
  Order(onlyScalar ? Pipe::kS : Pipe::kV, Pipe::kV);
}

void TransposeBlocks(Type type, const uint64_t* dst, const uint64_t* src,
                     const AscendC::TransDataTo5HDParams& params) {
  const Call call("TransDataTo5HD", Pipe::kV);
  RequireType("TransDataTo5HD", type);
  const auto list = [](const uint64_t* at) {
    return IsUnifiedBuffer(at) ? static_cast<const uint64_t*>(Read(at, kListBlocks * sizeof *at))
                               : at;
  };
  dst = list(dst);
  src = list(src);
  // With 8-bit elements it takes half of each block.
  const size_t size = BytesOf(type, 1), bytes = size == 1 ? kBlockBytes / 2 : kBlockBytes;
  const size_t srcHalf = size == 1 && params.srcHighHalf ? bytes : 0,
               dstHalf = size == 1 && params.dstHighHalf ? bytes : 0;
  for (size_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    // A single repeat starts one stride in.
    const size_t stride = (params.repeatTimes == 1 ? 1 : repeat) * kBlockBytes;
    char transposed[kListBlocks * kBlockBytes];
    for (size_t row = 0; row < kListBlocks; ++row) {
      const auto* values = static_cast<const char*>(
          Read(BlockAt(src[row]) + stride * params.srcRepStride + srcHalf, bytes));
      for (size_t column = 0; column < bytes / size; ++column)
        CopyElement(transposed + (column * kListBlocks + row) * size, values + column * size, size);
    }
    for (size_t row = 0; row < kListBlocks; ++row)
      std::memcpy(Write(BlockAt(dst[row]) + stride * params.dstRepStride + dstHalf, bytes),
                  transposed + row * bytes, bytes);
  }
}

void TransposeTensor(const Operand& dst, const Operand& src, char* temporary,
                     const AscendC::TransposeParamsExt& params) {
  const Call call("Transpose", Pipe::kV);
  const size_t size = BytesOf(dst.type, 1), plane = params.hSize * params.wSize;
  size_t batches = 1, rows = 16, columns = 16;
  if (params.transposeType == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) {
    if (size != 2)
      Report(Kind::kLaunch, "a 16 by 16 transpose takes 16-bit elements, not %s", NameOf(dst.type));
  } else {
    RequireRange("cSize", params.cSize, 0, 4095);
    RequireRange("hSize * wSize", plane, 0, 4095);
    const bool toChannelsLast = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
    batches = params.nSize;
    rows = toChannelsLast ? params.cSize : plane;
    columns = toChannelsLast ? plane : params.cSize;
    if (rows > 1 && columns > 1) {
      if (plane * size % kBlockBytes)
        Report(Kind::kAlignment, "hSize * wSize elements must fill whole blocks");
      if (IsChip(Chip::k910B)) Clobber(temporary, params.cSize * kListBlocks * kBlockBytes);
    }
  }
  const size_t area = rows * columns;
  Permute(dst, ReadAll(src, batches * area), batches * area,
          [=](size_t i) { return i / area * area + i % rows * columns + i % area / rows; });
}

void BroadcastTensor(const Operand& dst, const Operand& src, int rank, const uint32_t* dstShape,
                     const uint32_t* srcShape, int growing, const LocalView* temporary) {
  const CompoundCall call("Broadcast");
  size_t count = 1, given = 1;
  for (int axis = 0; axis < rank; ++axis) {
    if (srcShape[axis] != dstShape[axis] && srcShape[axis] != 1)
      Fail(Kind::kLaunch, "axis %d cannot grow from %u to %u", axis, srcShape[axis],
           dstShape[axis]);
    count *= dstShape[axis];
    given *= srcShape[axis];
  }
  Permute(dst, ReadAll(src, given), count, [=](uint32_t rest) {
    uint32_t source = 0, stride = 1;
    for (int axis = rank - 1; axis >= 0; --axis) {
      if (srcShape[axis] > 1) source += rest % dstShape[axis] * stride;
      rest /= dstShape[axis];
      stride *= srcShape[axis];
    }
    return source;
  });
  const bool spreads = given != 1 && given != count && IsChip(Chip::k910B);
  if (spreads && (rank != 2 || srcShape[growing == 1] != 1))
    Report(Kind::kLaunch, "this chip grows only the axis %d that it is given, of two", growing);
  // Bytes are widened to halves first.
  const bool widens = BytesOf(src.type, 1) == 1;
  const size_t widened = widens ? 2 * (RoundUp(given, 16) + RoundUp(count, 16)) : 0;
  // Each row's element becomes a block, and rows that fill no whole blocks are made there too.
  size_t piece = 0;
  if (spreads && growing == 1) {
    const size_t size = BytesOf(src.type, 1) << widens, row = dstShape[1] * size;
    piece =
        kBlockBytes / size * (kBlockBytes + (row % kBlockBytes ? RoundUp(row, kBlockBytes) : 0));
  }
  const size_t used = widened + std::min(piece, given * kBlockBytes);
  ClobberAround(TemporaryOf(temporary, widened + piece).at, used, dst.at, BytesOf(dst.type, count));
}

void InterleaveLanes(bool undoes, const Operand (&dst)[2], const Operand (&src)[2], int32_t count) {
  const Call call(undoes ? "DeInterleave" : "Interleave", Pipe::kV);
  RequireType("Interleave", src[0].type);
  RequireRange("count", count, 0, INT32_MAX);
  const size_t bytes = BytesOf(src[1].type, count);
  std::vector<char> values = ReadAll(src[0], count);
  const auto* second = static_cast<const char*>(Read(src[1].at, bytes));
  values.insert(values.end(), second, second + bytes);
  for (size_t part = 0; part < 2; ++part) {
    Permute(dst[part], values, count, [=](size_t i) {
      const size_t lane = part * count + i;
      return undoes ? 2 * i + part : lane % 2 * count + lane / 2;
    });
  }
}

}  // namespace opcov::aicore
