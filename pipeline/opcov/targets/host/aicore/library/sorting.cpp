#include "opcov/ascendc/sorting.h"

#include <algorithm>
#include <vector>

#include "library/limits.h"
#include "library/repeats.h"

namespace opcov::aicore {
namespace {

constexpr size_t kPerRepeat = 32;
constexpr int kLists = 4;

struct Entry {
  uint32_t score, index;
};

struct Merge {
  uint16_t taken[kLists] = {};
};

// NaN counts as the largest.
struct IsLarger {
  bool operator()(const Entry& a, const Entry& b) const {
    const float x = Score(a), y = Score(b);
    return x > y || (x != x && y == y);
  }
  float Score(const Entry& entry) const {
    return type == Type::kHalf ? HalfFormat::Widen(entry.score) : BitCast<float>(entry.score);
  }
  Type type;
};

size_t CheckedCount(const char* name, std::initializer_list<Operand> operands, int32_t repeats) {
  if (IsChip(Chip::k310P)) Lack("sorting on the 310P");
  RequireType(name, operands.begin()->type);
  RequireRange("repeatTime", repeats, 0, AscendC::MAX_REPEAT_TIMES);
  for (const Operand& operand : operands) RequireAligned(operand.at, kBlockBytes, "each tensor");
  return repeats * kPerRepeat;
}

const Entry* ReadEntries(const char* at, size_t count) {
  return static_cast<const Entry*>(Read(at, count * sizeof(Entry)));
}

void WriteEntries(char* at, const std::vector<Entry>& entries) {
  std::copy(entries.begin(), entries.end(),
            static_cast<Entry*>(Write(at, entries.size() * sizeof(Entry))));
}

}  // namespace

void SortScores(const char* name, const Operand& dst, const Operand& scores, const Operand& indices,
                int32_t repeats, char* temporary) {
  const CompoundCall call(name);
  const size_t count = CheckedCount(name, {dst, scores, indices}, repeats),
               size = BytesOf(dst.type, 1);
  const auto* values = static_cast<const char*>(Read(scores.at, count * size));
  const auto* numbers = static_cast<const uint32_t*>(Read(indices.at, count * sizeof(uint32_t)));
  std::vector<Entry> entries(count);
  for (size_t i = 0; i < count; ++i) {
    CopyElement(&entries[i].score, values + i * size, std::min(size, sizeof(uint32_t)));
    entries[i].index = numbers[i];
  }
  const size_t run = temporary ? count : kPerRepeat;
  for (size_t first = 0; first < count; first += run)
    std::stable_sort(entries.begin() + first, entries.begin() + first + run, IsLarger{dst.type});
  if (temporary && repeats > 1) Clobber(temporary, count * sizeof(Entry));
  WriteEntries(dst.at, entries);
}

void MergeLists(const Operand& dst, const Operand (&lists)[kLists],
                const AscendC::MrgSort4Info& params) {
  const Call call("MrgSort", Pipe::kV);
  CheckedCount("MrgSort", {dst}, params.repeatTimes);
  if (params.validBit != 3 && params.validBit != 7 && params.validBit != 15)
    Fail(Kind::kLaunch, "validBit must be 3, 7 or 15, and is %d", params.validBit);
  const int used = __builtin_popcount(params.validBit);
  const uint16_t* lengths = params.elementLengths;
  size_t total = 0;
  for (int list = 0; list < used; ++list) {
    RequireRange("a list's length", lengths[list], 0, 4095);
    RequireAligned(lists[list].at, sizeof(Entry), "each list");
    total += lengths[list];
  }
  const bool mayRepeat = used == kLists && !params.ifExhaustedSuspension;
  for (size_t repeat = 0; repeat < std::min<size_t>(params.repeatTimes, mayRepeat ? SIZE_MAX : 1);
       ++repeat) {
    const size_t offset = repeat * total * sizeof(Entry);
    const Entry* entries[kLists];
    for (int list = 0; list < used; ++list)
      entries[list] = ReadEntries(lists[list].at + offset, lengths[list]);
    uint16_t* taken = (PerCore<Merge>() = {}).taken;
    std::vector<Entry> merged;
    while (merged.size() < total) {
      int best = -1;
      for (int list = 0; list < used; ++list) {
        if (taken[list] == lengths[list]) continue;
        if (best < 0 || IsLarger{dst.type}(entries[list][taken[list]], entries[best][taken[best]]))
          best = list;
      }
      merged.push_back(entries[best][taken[best]++]);
      if (params.ifExhaustedSuspension && taken[best] == lengths[best]) break;
    }
    WriteEntries(dst.at + offset, merged);
  }
}

uint16_t EntriesMerged(int list) {
  Order(Pipe::kV, Pipe::kS);
  return PerCore<Merge>().taken[list];
}

void SplitEntries(const Operand& scores, const Operand& indices, const Operand& sorted,
                  int32_t repeats) {
  const CompoundCall call("Extract");
  const size_t count = CheckedCount("Extract", {scores, indices, sorted}, repeats),
               size = BytesOf(scores.type, 1);
  const Entry* read = ReadEntries(sorted.at, count);
  const std::vector<Entry> entries(read, read + count);
  auto* values = static_cast<char*>(Write(scores.at, count * size));
  for (size_t i = 0; i < count; ++i) CopyElement(values + i * size, &entries[i].score, size);
  auto* numbers = static_cast<uint32_t*>(Write(indices.at, count * sizeof(uint32_t)));
  for (size_t i = 0; i < count; ++i) numbers[i] = entries[i].index;
  // It is made of GatherMask, for which the scalar unit waits.
  Order(Pipe::kV, Pipe::kS);
}

}  // namespace opcov::aicore
