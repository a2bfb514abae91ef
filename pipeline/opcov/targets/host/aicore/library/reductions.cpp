// Every reduction is a binary tree over neighbouring lanes, rounded to the type at each level.
#include "opcov/ascendc/reductions.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "library/limits.h"
#include "library/repeats.h"

namespace opcov::aicore {
namespace {

using AscendC::ReduceOrder;

struct Accumulator {
  uint64_t sum = 0;
};

// Elements of one type, in one piece.
class Values {
 public:
  Values(Op op, Type type) : op_(op), type_(type), size_(BytesOf(type, 1)) {
    const float neutral = op == Op::kMax ? -INFINITY : op == Op::kMin ? INFINITY : op == Op::kMul;
    Convert(type, Type::kFloat, Rounding::kRint, 1, &neutral_, &neutral);
  }

  size_t Count() const { return bytes_.size() / size_; }
  char* At(size_t index) { return bytes_.data() + index * size_; }
  void Clear() { bytes_.clear(); }

  void Append(const void* values, Type type, size_t count) {
    const size_t first = Count();
    bytes_.resize((first + count) * size_);
    if (type != type_) return Convert(type_, type, Rounding::kNone, count, At(first), values);
    std::memcpy(At(first), values, count * size_);
  }

  // One repeat, with a value that changes no result in each inactive lane.
  void AppendRepeat(const Repeats& step, const Operand& src) {
    LaneArray room;
    const size_t first = Count();
    Append(step.Load(src, room), src.type, step.Count());
    PadTo(first + step.LanesPerRepeat());
    for (size_t lane = 0; lane < step.Count(); ++lane) {
      if (!step.IsActive(lane)) CopyElement(At(first + lane), &neutral_, size_);
    }
  }

  // Leaves one element for each `width`, which is a power of two or all that there are.
  void Fold(size_t width) {
    for (; width > 1; width = (width + 1) / 2) {
      const size_t pairs = (Count() + 1) / 2;
      PadTo(2 * pairs);
      odd_.resize(pairs * size_);
      for (size_t i = 0; i < pairs; ++i) {
        CopyElement(&odd_[i * size_], At(2 * i + 1), size_);
        if (i > 0) CopyElement(At(i), At(2 * i), size_);
      }
      bytes_.resize(pairs * size_);
      Apply(op_, type_, pairs, At(0), At(0), odd_.data());
    }
  }

 private:
  void PadTo(size_t count) {
    const size_t first = Count();
    bytes_.resize(count * size_);
    Fill(At(first), &neutral_, size_, count - first);
  }

  const Op op_;
  const Type type_;
  const size_t size_;
  uint64_t neutral_ = 0;
  std::vector<char> bytes_, odd_;
};

bool IsSame(Type type, const void* a, const void* b) {
  bool equal, bothNumbers[2];
  Relate(Relation::kEqual, type, 1, &equal, a, b);
  Relate(Relation::kEqual, type, 1, &bothNumbers[0], a, a);
  Relate(Relation::kEqual, type, 1, &bothNumbers[1], b, b);
  return equal || (!bothNumbers[0] && !bothNumbers[1]);
}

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

void ReduceMatrix(const char* name, Op op, const Operand& dst, const Operand& src,
                  const Matrix& matrix, bool eachRow) {
  const CompoundCall call(name);
  RequireAligned(src.at, kBlockBytes, "src");
  const size_t size = BytesOf(src.type, 1);
  const size_t results = eachRow ? matrix.rows : matrix.columns,
               length = eachRow ? matrix.columns : matrix.rows;
  if (length == 0) return;
  std::vector<const char*> rows;
  for (size_t row = 0; row < matrix.rows; ++row)
    rows.push_back(
        static_cast<const char*>(Read(src.at + row * matrix.pitch * size, matrix.columns * size)));
  const bool mean = op == Op::kDiv;
  const Type type = mean ? Type::kFloat : src.type;
  Values line(mean ? Op::kAdd : op, type), reduced(op, src.type);
  for (size_t i = 0; i < results; ++i, line.Clear()) {
    if (eachRow) line.Append(rows[i], src.type, length);
    for (size_t row = 0; !eachRow && row < length; ++row)
      line.Append(rows[row] + i * size, src.type, 1);
    line.Fold(length);
    const float divisor = length;
    if (mean) Apply(Op::kDiv, type, 1, line.At(0), line.At(0), &divisor);
    reduced.Append(line.At(0), type, 1);
  }
  Put(dst.at, reduced.At(0), results * size);
}

}  // namespace opcov::aicore
