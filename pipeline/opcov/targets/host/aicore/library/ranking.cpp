#include "opcov/ascendc/ranking.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "library/limits.h"
#include "library/repeats.h"
#include "opcov/ascendc/queues.h"

namespace opcov::aicore {
namespace {

constexpr size_t kGroup = 32, kEntryBytes = 8;

size_t Padded(size_t count, size_t unit) { return (count + unit - 1) / unit * unit; }

struct Rule {
  bool byBits, descends;
};

// Keys rise in the order of the result. By bits, -0 lies below 0 and a NaN beyond the infinity of
// its sign. Otherwise the zeros are equal, and NaN comes first.
uint64_t KeyOf(uint64_t bits, Type type, Rule rule) {
  const uint64_t sign = uint64_t{1} << (BitsOf(type) - 1);
  if (!rule.byBits) {
    const float value =
        type == Type::kHalf ? HalfFormat::Widen(bits) : BitCast<float>(uint32_t(bits));
    if (std::isnan(value)) return 0;
    if (value == 0) bits = 0;
  }
  constexpr uint32_t kSigned = SetOf(Type::kInt8, Type::kInt16, Type::kInt32, Type::kInt64);
  if (!IsInteger(type)) bits ^= bits & sign ? 2 * sign - 1 : sign;
  if (kSigned & SetOf(type)) bits ^= sign;
  return rule.descends ? ~bits : bits;
}

std::vector<uint64_t> ReadElements(const Operand& from, size_t first, size_t count) {
  const size_t bytes = BytesOf(from.type, 1);
  const auto* at = static_cast<const char*>(Read(from.at + first * bytes, count * bytes));
  std::vector<uint64_t> elements(count);
  for (size_t i = 0; i < count; ++i) CopyElement(&elements[i], at + i * bytes, bytes);
  return elements;
}

// One row of the source, in order.
class Row {
 public:
  Row(const Ranking& tensors, Rule rule, size_t first, size_t firstIndex, size_t count)
      : tensors_(tensors), values_(ReadElements(tensors.src, first, count)) {
    if (tensors.srcIndices.at) indices_ = ReadElements(tensors.srcIndices, firstIndex, count);
    for (size_t i = 0; i < count; ++i)
      order_.emplace_back(KeyOf(values_[i], tensors.src.type, rule), i);
    std::sort(order_.begin(), order_.end());
  }

  void ReplaceIndices(uint64_t index) { indices_.assign(values_.size(), index); }

  void Store(size_t first, size_t firstIndex, size_t count) const {
    Store(tensors_.dst, values_, first, count);
    if (tensors_.dstIndices.at) Store(tensors_.dstIndices, indices_, firstIndex, count);
  }

 private:
  void Store(const Operand& to, const std::vector<uint64_t>& from, size_t first,
             size_t count) const {
    const size_t bytes = BytesOf(to.type, 1);
    auto* at = static_cast<char*>(Write(to.at + first * bytes, count * bytes));
    for (size_t i = 0; i < count; ++i) {
      const uint64_t& place = order_[i].second;
      CopyElement(at + i * bytes, from.empty() ? &place : &from[place], bytes);
    }
  }

  const Ranking& tensors_;
  std::vector<uint64_t> values_, indices_;
  std::vector<std::pair<uint64_t, uint64_t>> order_;
};

void CheckOperands(const Ranking& tensors, bool byBits) {
  const Type type = tensors.src.type;
  const bool takes = type == Type::kHalf || type == Type::kFloat ||
                     (byBits && type >= Type::kInt8 && type <= Type::kBFloat16);
  if (!takes || (byBits && !IsChip(Chip::k950)))
    Fail(Kind::kLaunch, "this algorithm does not take %s on this chip", NameOf(type));
  for (const Operand& operand : {tensors.dst, tensors.dstIndices, tensors.src, tensors.srcIndices})
    RequireAligned(operand.at, kBlockBytes, "each tensor");
}

// `least` is what the call is sure to need.
void UseTemporary(const Ranking& tensors, size_t least) {
  const LocalView room = tensors.temporary ? *tensors.temporary : FreeSpace();
  if (room.at == nullptr) return;
  if (room.bytes < least)
    Report(Kind::kLaunch, "it needs at least %zu temporary bytes, and has %u", least, room.bytes);
  Clobber(room.at, std::min({least, size_t{room.bytes}, Remaining(room.at)}));
}

}  // namespace

void SortValues(const Ranking& tensors, AscendC::SortConfig config, uint32_t count) {
  const CompoundCall call("Sort");
  const bool byBits = config.type == AscendC::SortType::RADIX_SORT;
  if (!IsChip(Chip::k950)) Fail(Kind::kLaunch, "only the 950 has this form");
  CheckOperands(tensors, byBits);
  if (!byBits && count % kGroup != 0)
    Report(Kind::kLaunch, "MERGE_SORT takes a multiple of %zu elements, not %u", kGroup, count);
  if (count == 0) return;
  const Row row(tensors, {byBits, config.isDescend}, 0, 0, count);
  UseTemporary(tensors, byBits ? 512 + 5 * Padded(count, kGroup) : kEntryBytes * count);
  if (tensors.reusesSource && BitsOf(tensors.src.type) > 8)
    Clobber(tensors.src.at, BytesOf(tensors.src.type, count));
  // A merge holds whole entries in its destination.
  if (!byBits) Clobber(tensors.dst.at, kEntryBytes * count);
  row.Store(0, 0, count);
}

void TakeTop(const Ranking& tensors, const Operand& finished, AscendC::TopKMode mode,
             AscendC::TopKConfig config, int32_t k, AscendC::TopKInfo shape, bool largest) {
  using namespace AscendC;
  const CompoundCall call("TopK");
  const bool byBits = config.algo == TopKAlgo::RADIX_SELECT, small = mode == TopKMode::TOPK_NSMALL;
  const size_t inner = shape.inner;
  CheckOperands(tensors, byBits);
  if (inner % kGroup != 0 || (small && inner != kGroup))
    Report(Kind::kLaunch, "inner must be %s32, and is %zu", small ? "" : "a multiple of ", inner);
  if (!byBits) RequireRange("inner", shape.inner, 1, 4096);
  RequireRange("n", shape.n, 1, shape.inner);
  RequireRange("k", k, 1, shape.n);
  if (finished.at && (small || byBits)) Report(Kind::kLaunch, "this mode takes no finishLocal");
  if (config.order != TopKOrder::UNSET) largest = config.order == TopKOrder::LARGEST;
  const auto stride = [&](Type type) {
    return Padded(k, small ? 1 : 8 * kBlockBytes / BitsOf(type));
  };
  for (int32_t i = 0; i < shape.outter; ++i) {
    // A merge sorts the padding too.
    Row row(tensors, {byBits, largest}, i * inner, small ? i * inner : 0, byBits ? shape.n : inner);
    if (finished.at && ReadElements(finished, i, 1)[0]) row.ReplaceIndices(shape.n);
    if (tensors.reusesSource && tensors.src.type == Type::kFloat && IsChip(Chip::k950))
      Clobber(tensors.src.at + i * inner * sizeof(float), shape.n * sizeof(float));
    row.Store(i * stride(tensors.dst.type), i * stride(Type::kInt32), k);
  }
  UseTemporary(tensors, byBits ? shape.n : kEntryBytes * inner);
}

}  // namespace opcov::aicore
