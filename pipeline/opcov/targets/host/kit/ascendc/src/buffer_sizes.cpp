// How many buffers of the input's size, and how many more bytes, Ascend C's high-level calls need.
#include "opcov/chip.h"
#include "opcov/log_sink.h"
#include "tiling/tiling_api.h"

namespace AscendC {
inline namespace stand_in {
namespace {

constexpr uint32_t kRepeat = 256;

NpuArch Arch() { return static_cast<NpuArch>(opcov::host::CurrentChip().arch); }

uint32_t RoundUp(uint32_t count, uint32_t step) { return (count + step - 1) / step * step; }

// As in the toolkit, a refused query is only logged, and leaves its results as they were.
bool Holds(bool condition, const char* query, const char* otherwise) {
  if (!condition) OPCOV_LOG(kError, query, "%s", otherwise);
  return condition;
}

// For a call that needs this many copies of what it works on, which is at least one repeat.
void Copies(uint32_t copies, const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
            uint32_t& least) {
  if (!Holds(shape.GetShapeSize() > 0, "MaxMinTmpSize", "the shape has no elements")) return;
  least = copies * kRepeat;
  most = std::max<uint32_t>(copies * typeSize * shape.GetShapeSize(), least);
}

uint32_t PowerOfTwoUpTo(uint32_t count) { return 1U << (31 - __builtin_clz(count | 1)); }

// Reducing across rows first folds them onto the largest power of two below their number.
uint32_t FoldedRows(const ge::Shape& shape, uint32_t typeSize) {
  const uint32_t rows = std::max<int64_t>(shape.GetDim(0), 2);
  return PowerOfTwoUpTo(rows - 1) * RoundUp(shape.GetDim(1) * typeSize, ONE_BLK_SIZE);
}

bool SortsPairs(const platform_ascendc::PlatformAscendC& chip) {
  return chip.GetCurNpuArch() == NpuArch::DAV_2201 || chip.GetCurNpuArch() == NpuArch::DAV_3510;
}

}  // namespace

void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool isInteger,
                                 uint32_t typeSize, uint32_t& buffers, uint32_t& extraBytes) {
  const auto arch = Arch();
  const bool isHalf = !isInteger && typeSize != sizeof(float);
  if (arch == NpuArch::DAV_3510) {
    buffers = isInteger ? 0 : isHalf ? 6 : 3;
    extraBytes = 0;
  } else if (arch == NpuArch::DAV_2201 || arch == NpuArch::DAV_2002) {
    // A scalar operand takes one more buffer of 32-bit values, and so does the 310P.
    const uint32_t forScalar = baseIsTensor && exponentIsTensor ? 0 : 1;
    const uint32_t forChip = arch == NpuArch::DAV_2002 ? 1 : 0;
    buffers = isHalf ? 14 + 2 * forChip : (isInteger ? 6 : 4) + forScalar + forChip;
    extraBytes = isInteger ? 0 : 256;
  } else {
    OPCOV_LOG(kError, __func__, "this chip has no Power");
  }
}

// The least is enough for one repeat of 256 bytes at a time. A half cannot reuse its source.
void GetSinMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                         uint32_t& most, uint32_t& least) {
  const uint32_t buffers = typeSize == sizeof(float) ? 3 - reusesSource : reusesSource ? 0 : 8;
  least = buffers * 256;
  most = std::max<uint32_t>(buffers * typeSize * shape.GetShapeSize(), least);
}

void GetCosMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                         uint32_t& most, uint32_t& least) {
  GetSinMaxMinTmpSize(shape, typeSize, reusesSource, most, least);
}

void GetAsinMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool, uint32_t& most,
                          uint32_t& least) {
  Copies(typeSize == sizeof(float) ? 2 : 6, shape, typeSize, most, least);
}

void GetAsinhMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool, uint32_t& most,
                           uint32_t& least) {
  Copies(3, shape, typeSize, most, least);
}

void GetAtanMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool, uint32_t& most,
                          uint32_t& least) {
  Copies(typeSize == sizeof(float) ? 5 : 12, shape, typeSize, most, least);
}

void GetLogMaxMinTmpSize(const ge::Shape&, uint32_t, bool, uint32_t& most, uint32_t& least) {
  most = least = 0;
}

// The shape {1} stands for a scalar.
void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool isInteger,
                           uint32_t typeSize, bool, uint32_t& most, uint32_t& least) {
  const std::vector<int64_t> scalar{1};
  const bool baseIsTensor = base.GetDims() != scalar;
  uint32_t count = 1, buffers = 0, extraBytes = UINT32_MAX;
  for (int64_t length : (baseIsTensor ? base : exponent).GetDims()) count *= length;
  GetPowerTmpBufferFactorSize(baseIsTensor, exponent.GetDims() != scalar, isInteger, typeSize,
                              buffers, extraBytes);
  if (extraBytes == UINT32_MAX) return;
  if (Arch() == NpuArch::DAV_3510) {
    most = least = isInteger ? 0 : 3 * sizeof(float) * count;
    return;
  }
  // A repeat of floats holds only 128 bytes' worth of halves.
  const uint32_t atOnce = typeSize == sizeof(float) ? kRepeat : kRepeat / 2;
  least = buffers * (isInteger ? kRepeat : atOnce) + extraBytes;
  most = buffers * std::max(count * typeSize, atOnce) + extraBytes;
}

void GetReduceSumMaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern,
                               bool, bool reusesSource, uint32_t& most, uint32_t& least) {
  const bool isWideInteger = type == ge::DT_INT32 || type == ge::DT_UINT32 ||
                             type == ge::DT_INT64 || type == ge::DT_UINT64;
  if (!Holds(type == ge::DT_FLOAT || (isWideInteger && Arch() == NpuArch::DAV_3510), __func__,
             "this chip does not sum that type"))
    return;
  const uint32_t rows = shape.GetDim(0), columns = shape.GetDim(1);
  uint32_t folded = PowerOfTwoUpTo(columns);
  if (folded == columns && rows > 1) folded /= 2;
  const uint32_t alongRows = columns * sizeof(float) > kRepeat ? rows * folded * sizeof(float) : 0;
  most = least = reusesSource                   ? 0
                 : pattern == ReducePattern::AR ? alongRows
                                                : FoldedRows(shape, sizeof(float));
}

void GetReduceMaxMaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern,
                               bool, bool reusesSource, uint32_t& most, uint32_t& least) {
  const bool isFloat = type == ge::DT_FLOAT || type == ge::DT_FLOAT16;
  if (!Holds(isFloat || Arch() == NpuArch::DAV_3510, __func__, "this chip compares only floats"))
    return;
  // The toolkit knows the sizes of three types, and takes one byte for any other.
  const uint32_t typeSize = isFloat || type == ge::DT_INT32 ? ge::GetSizeByDataType(type) : 1;
  const uint32_t rowBytes = shape.GetDim(1) * typeSize;
  const uint32_t perRow = rowBytes <= ONE_BLK_SIZE ? 0
                          : rowBytes < kRepeat     ? ONE_BLK_SIZE
                                                   : kRepeat;
  most = least = reusesSource                   ? 0
                 : pattern == ReducePattern::AR ? shape.GetDim(0) * perRow
                                                : FoldedRows(shape, typeSize);
}

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& chip, const ge::Shape& from,
                               const ge::Shape& to, uint32_t typeSize, bool, uint32_t& most,
                               uint32_t& least) {
  const NpuArch arch = chip.GetCurNpuArch();
  const bool isOlder = arch == NpuArch::DAV_2201 || arch == NpuArch::DAV_2002;
  bool fits = typeSize > 0 && from.GetShapeSize() > 0 && from.GetDimNum() == to.GetDimNum() &&
              !(isOlder && to.GetDimNum() > 2);
  for (size_t axis = 0; fits && axis < to.GetDimNum(); ++axis) {
    fits = from.GetDim(axis) == to.GetDim(axis) || from.GetDim(axis) == 1;
  }
  if (!Holds(fits, __func__, "this chip cannot broadcast between these shapes")) return;
  // Bytes are broadcast as halves, with a copy of both tensors.
  const uint32_t widened =
      typeSize == 1 ? 2 * (RoundUp(from.GetShapeSize(), 16) + RoundUp(to.GetShapeSize(), 16)) : 0;
  if (from.GetShapeSize() == 1 || from.GetShapeSize() == to.GetShapeSize()) {
    most = least = widened ? widened + ONE_BLK_SIZE : 0;
    return;
  }
  if (!isOlder) return;
  const uint32_t size = std::max(typeSize, 2U), perBlock = ONE_BLK_SIZE / size;
  const uint32_t rows = to.GetDim(0), columns = to.GetDim(1);
  if (from.GetDim(1) != 1) {
    if (Holds(columns % perBlock == 0, __func__, "a row must fill whole blocks"))
      most = least = widened + ONE_BLK_SIZE;
  } else if (arch == NpuArch::DAV_2201) {
    const uint32_t paddedRow = columns % perBlock ? RoundUp(columns * size, ONE_BLK_SIZE) : 0;
    least = widened + perBlock * (ONE_BLK_SIZE + paddedRow);
    most = widened + RoundUp(rows, 8) * ONE_BLK_SIZE + rows * paddedRow;
  } else if (Holds(rows % perBlock == 0, __func__, "a column must fill whole blocks")) {
    least = widened + ONE_BLK_SIZE * (1 + RoundUp(columns, 8) / 8);
    most = widened + ONE_BLK_SIZE + rows * columns * size;
  }
}

void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType valueType, ge::DataType indexType,
                          bool reusesSource, const SortConfig& config, uint32_t& most,
                          uint32_t& least) {
  const bool makesIndices = config.hasDstIndex && !config.hasSrcIndex;
  const bool indicesFit =
      makesIndices ? indexType == ge::DT_UINT32 : config.hasSrcIndex == config.hasDstIndex;
  if (!Holds(Arch() == NpuArch::DAV_3510 && indicesFit, __func__, "this chip has no such Sort"))
    return;
  uint32_t count = 1;
  for (int64_t length : shape.GetDims()) count *= length;
  if (config.type == SortType::MERGE_SORT) {
    most = least = 8 * count;
    return;
  }
  // A radix sort of bytes takes one pass, and so needs no second copy.
  const int valueSize = ge::GetSizeByDataType(valueType);
  uint32_t perElement = valueSize == 1 ? (makesIndices ? 5 : 7) : (makesIndices ? 11 : 7);
  if (valueSize != 1 && !reusesSource) {
    perElement += valueSize + (config.hasSrcIndex ? ge::GetSizeByDataType(indexType) : 0);
  }
  most = least = 512 + perElement * RoundUp(count, 32);
}

// Older chips sort records of eight values; newer ones, a value and its index in eight bytes.
uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& chip, uint32_t count,
                          uint32_t typeSize) {
  return SortsPairs(chip) ? 0 : count * 8 * typeSize;
}

uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& chip, uint32_t count,
                        uint32_t typeSize) {
  return count * typeSize * (!SortsPairs(chip) ? 8 : typeSize == sizeof(float) ? 2 : 4);
}

void GetFmodTmpBufferFactorSize(uint32_t typeSize, uint32_t& buffers, uint32_t& extraBytes) {
  buffers = typeSize == sizeof(float) ? 1 : 8;
  extraBytes = 0;
}

}  // namespace stand_in
}  // namespace AscendC
