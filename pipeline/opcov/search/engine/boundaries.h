// Where a launch stands among the boundaries at which kernels change their ways: one element, a
// tail of zero, a full last core, one more than a tile. Nothing says what a field of the tiling
// data means, so each is taken to be a count, and is compared with the others.
#pragma once

#include "launch.h"

namespace opcov::search {

// Each is a number below this, and so can be a goal like a line of the source.
constexpr int kBoundaries = 1 << 12;

// The same for launches that run the same compiled kernel.
inline uint64_t VariantOf(const Candidate& candidate, const Decision& decision) {
  uint64_t variant = Mix(Mix(1, candidate.api), decision.key);
  int last = -1;
  for (const Argument& argument : candidate.arguments) {
    if (argument.kind == kTensorList || argument.parameter == last) continue;
    last = argument.parameter;
    variant = Mix(Mix(variant, argument.type), argument.format);
  }
  return variant | 1;
}

using Counts = List<int64_t, 14>;

// The largest tensor's elements and last length, and the first fields that can be lengths.
inline Counts CountsOf(const Candidate& candidate, const Decision& decision) {
  constexpr uint32_t kLongest = 1 << 26;  // The bits of a float are more.
  Counts counts{1, 1};
  for (const Argument& tensor : candidate.arguments) {
    if (tensor.kind != kTensor || tensor.null || tensor.Count() <= counts[0]) continue;
    counts = {static_cast<int64_t>(tensor.Count()), tensor.shape.end()[-1]};
  }
  for (uint32_t word : decision.words) {
    const bool known = std::count(counts.begin(), counts.end(), word);
    if (word >= 8 && word < kLongest && !known) counts.Append(word);
  }
  return counts;
}

// Calls `visit` with each boundary, perhaps more than once.
template <typename Visit>
void ForEachBoundary(const Candidate& candidate, const Decision& decision, Visit visit) {
  constexpr size_t kMostWords = 128;
  enum Subject { kBlocks, kWord, kElements, kOperand, kRemainder };
  const auto note = [&](Subject subject, uint64_t which, uint64_t state) {
    visit(static_cast<int>(Mix(Mix(Mix(1, subject), which), state) % kBoundaries));
  };
  // None, one, two, a few, whole blocks of 32 bytes whatever the dtype, or any other number.
  const auto size_class = [](int64_t n) { return n < 3 ? n : n < 8 ? 3 : n % 32 == 0 ? 4 : 5; };
  note(kBlocks, decision.blocks > UINT16_MAX, size_class(decision.blocks));
  for (size_t word = 0; word < std::min(decision.words.size(), kMostWords); ++word) {
    note(kWord, word, size_class(decision.words[word]));
  }
  for (const Argument& operand : candidate.arguments) {
    if (operand.kind != kTensor) continue;
    note(kOperand, operand.parameter, operand.null ? -1 : std::min(operand.Count(), 2.0));
  }
  const Counts counts = CountsOf(candidate, decision);
  const bool shared = decision.blocks > 1;
  for (int whole = 0; whole < counts.size; ++whole) {
    if (whole < 2) note(kElements, whole, 2 * size_class(counts[whole]) + shared);
    for (int part = 2; part < counts.size; ++part) {
      if (counts[whole] <= counts[part]) continue;
      const int64_t tail = counts[whole] % counts[part];
      const int state = tail < 2 ? tail : tail == counts[part] - 1 && whole < 2 ? 2 : 3;
      note(kRemainder, whole * kMaxItems + part, 2 * state + shared);
    }
  }
}

}  // namespace opcov::search
