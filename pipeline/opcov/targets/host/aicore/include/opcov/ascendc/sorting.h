// Sorting, from the largest down. An entry is 8 bytes: a score, and an index in the upper half.
#pragma once

#include "opcov/ascendc/vectors.h"

namespace AscendC {

struct MrgSort4Info {
  MrgSort4Info() {}
  MrgSort4Info(const uint16_t lengths[], bool stops, uint16_t lists, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops),
        validBit(lists),
        repeatTimes(repeats) {}
  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() {}
  MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c,
                 const LocalTensor<T>& d)
      : src1(a), src2(b), src3(c), src4(d) {}
  LocalTensor<T> src1, src2, src3, src4;
};

}  // namespace AscendC

namespace opcov::aicore {

// With a `temporary` it sorts everything, and otherwise each repeat's 32 scores.
void SortScores(const char* call, const Operand& dst, const Operand& scores, const Operand& indices,
                int32_t repeats, char* temporary);
void MergeLists(const Operand& dst, const Operand (&lists)[4], const AscendC::MrgSort4Info& params);
// How many entries the last merge took from this list.
uint16_t EntriesMerged(int list);
void SplitEntries(const Operand& scores, const Operand& indices, const Operand& entries,
                  int32_t repeats);

}  // namespace opcov::aicore

namespace AscendC {

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
            const LocalTensor<uint32_t>& indices, int32_t repeats) {
  opcov::aicore::SortScores(__func__, dst, scores, indices, repeats, nullptr);
}

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
          const LocalTensor<uint32_t>& indices, const LocalTensor<T>& temporary, int32_t repeats) {
  opcov::aicore::SortScores(__func__, dst, scores, indices, repeats,
                            isFullSort ? temporary.view_.at : nullptr);
}

// Only the 310P, whose sorting opcov lacks, has anything to pack.
template <typename T>
void Concat(LocalTensor<T>& scores, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t) {
  scores = src;
}

template <typename T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
             const LocalTensor<T>& entries, int32_t repeats) {
  opcov::aicore::SplitEntries(scores, indices, entries, repeats);
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  opcov::aicore::MergeLists(dst, {src.src1, src.src2, src.src3, src.src4}, params);
}

template <typename T, bool stops = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t lengths[],
             uint32_t merged[], uint16_t lists, int32_t repeats) {
  MrgSort(dst, src, MrgSort4Info(lengths, stops, lists, repeats));
  for (int i = 0; stops && i < MRG_SORT_ELEMENT_LEN; ++i)
    merged[i] = opcov::aicore::EntriesMerged(i);
}

inline void GetMrgSortResult(uint16_t& a, uint16_t& b, uint16_t& c, uint16_t& d) {
  a = opcov::aicore::EntriesMerged(0);
  b = opcov::aicore::EntriesMerged(1);
  c = opcov::aicore::EntriesMerged(2);
  d = opcov::aicore::EntriesMerged(3);
}

template <typename T>
uint32_t GetSortLen(uint32_t entries) {
  return entries * (8 / sizeof(T));
}

template <typename T>
uint32_t GetSortOffset(uint32_t entries) {
  return GetSortLen<T>(entries);
}

}  // namespace AscendC
