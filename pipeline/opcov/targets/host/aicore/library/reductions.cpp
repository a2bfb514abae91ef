#include "opcov/ascendc/reductions.h"

#include <algorithm>
#include <vector>

#include "library/folding.h"
#include "library/limits.h"
#include "library/temporaries.h"

namespace opcov::aicore {
namespace {

using AscendC::ReduceOrder;

struct Accumulator {
  uint64_t sum = 0;
};

// The first active lane that holds `value`, or Count().
uint64_t FindLane(const Repeats& step, const Operand& src, const void* value) {
  LaneArray room;
  const auto* lanes = static_cast<const char*>(step.Load(src, room));
  size_t lane = 0;
  while (lane < step.Count() &&
         !(step.IsActive(lane) && IsSame(src.type, lanes + BytesOf(src.type, lane), value)))
    ++lane;
  return lane;
}

void Put(char* at, const void* value, size_t bytes) { std::memcpy(Write(at, bytes), value, bytes); }

// Returns the bytes of the result.
size_t ReduceMatrix(Op op, const Operand& dst, const Operand& src, const Matrix& matrix,
                    bool eachRow, Type type) {
  RequireAligned(src.at, kBlockBytes, "src");
  const size_t size = BytesOf(src.type, 1);
  const size_t results = eachRow ? matrix.rows : matrix.columns,
               length = eachRow ? matrix.columns : matrix.rows;
  if (length == 0) return 0;
  std::vector<const char*> rows;
  for (size_t row = 0; row < matrix.rows; ++row)
    rows.push_back(
        static_cast<const char*>(Read(src.at + row * matrix.pitch * size, matrix.columns * size)));
  const bool mean = op == Op::kDiv;
  Values line(mean ? Op::kAdd : op, type), reduced(op, src.type);
  for (size_t i = 0; i < results; ++i) {
    line.Clear();
    if (eachRow) line.Append(rows[i], src.type, length);
    for (size_t row = 0; !eachRow && row < length; ++row)
      line.Append(rows[row] + i * size, src.type, 1);
    line.Fold(length);
    if (!mean) {
      reduced.Append(line.At(0), type, 1);
      continue;
    }
    float sum;
    Convert(Type::kFloat, type, Rounding::kRint, 1, &sum, line.At(0));
    sum /= length;
    reduced.Append(&sum, Type::kFloat, 1);
  }
  Put(dst.at, reduced.At(0), results * size);
  return results * size;
}

}  // namespace

void ReduceGroups(const char* name, Op op, Group group, const Lanes& lanes, const Operand& dst,
                  const Operand& src, ReduceOrder order) {
  const Call call(name, Pipe::kV);
  RequireType(name, src.type);
  const size_t size = BytesOf(dst.type, 1), perRepeat = LanesPerRepeat(src.type);
  const size_t width = group == Group::kPair    ? 2
                       : group == Group::kBlock ? kBlockBytes / size
                                                : perRepeat;
  const size_t groups = perRepeat / width;
  const bool both =
      order == ReduceOrder::ORDER_VALUE_INDEX || order == ReduceOrder::ORDER_INDEX_VALUE;
  const size_t unit =
      order == ReduceOrder::ORDER_ONLY_INDEX ? sizeof(uint32_t) : groups * size * (both ? 2 : 1);
  RequireAligned(dst.at, std::min(unit, kBlockBytes), "dst");
  const bool fillsIdleGroups = IsChip(Chip::k950) || IsChip(Chip::k310B);
  Values values(op, dst.type);
  for (Repeats step(lanes, {{}, src}, false); step.Next(); values.Clear()) {
    values.AppendRepeat(step, src);
    values.Fold(width);
    char* to = dst.at + step.Repeat() * dst.repeatStride * unit;
    if (order != ReduceOrder::ORDER_ONLY_VALUE) {
      const uint64_t index = FindLane(step, src, values.At(0));
      const bool valueFirst = order == ReduceOrder::ORDER_VALUE_INDEX;
      Put(valueFirst ? to + size : to, &index, both ? size : unit);
      if (both) Put(valueFirst ? to : to + size, values.At(0), size);
      continue;
    }
    const auto isWritten = [&](size_t index) {
      bool active = fillsIdleGroups;
      for (size_t lane = index * width;
           !active && lane < std::min((index + 1) * width, step.Count()); ++lane)
        active = step.IsActive(lane);
      return active;
    };
    for (size_t first = 0, end = 0; first < groups; first = ++end) {
      while (end < groups && isWritten(end)) ++end;
      Put(to + first * size, values.At(first), (end - first) * size);
    }
  }
}

void ReduceTensor(const char* name, Op op, Lanes lanes, const Operand& dst, const Operand& src,
                  char* temporary, bool withIndex) {
  const CompoundCall call(name);
  RequireType(name, src.type);
  const size_t size = BytesOf(src.type, 1);
  lanes.mostRepeats = INT32_MAX;
  Values values(op, src.type);
  for (Repeats step(lanes, {{}, src}, false); step.Next();) values.AppendRepeat(step, src);
  const size_t repeats = values.Count() / LanesPerRepeat(src.type);
  if (repeats == 0) return;
  values.Fold(values.Count());
  uint64_t index = 0;
  for (Repeats step(lanes, {{}, src}, false); withIndex && step.Next();) {
    const uint64_t lane = FindLane(step, src, values.At(0));
    index = step.Repeat() * src.repeatStride * (kBlockBytes / size) + lane;
    if (lane < step.Count()) break;
  }

  const bool accumulates = op == Op::kAdd && lanes.isCount && IsChip(Chip::k910B);
  if (!IsChip(Chip::k950) && !accumulates && !(withIndex && repeats == 1)) {
    // The first round leaves a sum, or an extreme and its index, for each repeat. A tail comes
    // later.
    const size_t first = lanes.isCount && op != Op::kAdd
                             ? std::max<size_t>(lanes.mask.low / LanesPerRepeat(src.type), 1)
                             : repeats;
    RequireAligned(temporary, kBlockBytes, "sharedTmpBuffer");
    Clobber(temporary, first * size * (op == Op::kAdd ? 1 : 2));
  }
  Put(dst.at, values.At(0), size);
  if (withIndex) Put(dst.at + size, &index, size);
  if (op == Op::kAdd) std::memcpy(&(PerCore<Accumulator>().sum = 0), values.At(0), size);
  // The scalar unit writes the result.
  if (!IsChip(Chip::k950)) Order(Pipe::kV, Pipe::kS);
}

uint64_t LastSum() {
  Order(Pipe::kV, Pipe::kS);
  return PerCore<Accumulator>().sum;
}

void ReduceAxis(const char* name, Op op, const Operand& dst, const Operand& src,
                const Matrix& matrix, bool eachRow, const LocalView* temporary, bool inSource) {
  const CompoundCall call(name);
  const Type type = op == Op::kDiv ? Type::kFloat : src.type;
  const size_t bytes = ReduceMatrix(op, dst, src, matrix, eachRow, type);
  // The least that partial results take: a block for each long row, or half of the rows.
  size_t used = matrix.rows / 2 * BytesOf(src.type, matrix.columns);
  if (eachRow) used = matrix.columns > LanesPerRepeat(src.type) ? matrix.rows * kBlockBytes : 0;
  if (!inSource) return ClobberAround(TemporaryOf(temporary, used).at, used, dst.at, bytes);
  if (IsChip(Chip::k910B)) ClobberAround(src.at, std::min(used, kBlockBytes), dst.at, bytes);
}

void ReduceRows(const char* name, Op op, const Operand& dst, const Operand& src,
                const Matrix& matrix, Type accumulator, const LocalView* temporary) {
  const CompoundCall call(name);
  const size_t bytes = ReduceMatrix(op, dst, src, matrix, true, accumulator);
  // One row at a time: all of it if it is widened, or else a sum for each of several repeats.
  const size_t lanes = LanesPerRepeat(src.type), repeats = RoundUp(matrix.columns, lanes) / lanes;
  const size_t used = BytesOf(accumulator, accumulator != src.type ? matrix.columns
                                           : repeats > 1           ? repeats
                                                                   : 0);
  ClobberAround(TemporaryOf(temporary, used).at, used, dst.at, bytes);
}

}  // namespace opcov::aicore
