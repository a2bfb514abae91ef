// How cumbersome a candidate is. Of those that do the same, the search keeps the plainest.
#pragma once

#include "space.h"

namespace opcov::search {

// In the order in which findings are ranked.
enum Oddity { kOrdinary, kNull, kExtreme, kNonconforming };

struct Bulk {
  int oddity = kOrdinary;
  double elements = 0;  // Of the largest argument.
  int quirks = 0;       // Views, formats, nulls, empty tensors and mixed dtypes.
  double cost = 0;
};

// A tensor with fewer than `enough` elements would verify little, and counts against it too.
inline Bulk Measure(const Space& space, const Candidate& candidate, double enough = 0) {
  constexpr double kHuge = 2147483647.0, kInfiniteAsFloat16 = 65520;
  Bulk bulk;
  int nulls = candidate.null_executor + candidate.null_workspace_size;
  double size = 1, largest = 0, details = 0, product = 1;
  const auto note = [&](double number) {
    const double magnitude = std::isfinite(number) ? std::abs(number) : kHuge;
    largest = std::max(largest, magnitude);
    details += std::min(magnitude, 1e19) / (std::min(magnitude, 1e19) + 1e6) * 1e3;
  };
  const Argument *previous = nullptr, *input = nullptr;
  for (const Argument& argument : candidate.arguments) {
    if (argument.null) {
      nulls += !space.Of(candidate, argument).optional;
      size += argument.copies - 1;
      continue;
    }
    // Sizes overflow by their product, even if a length of 0 leaves the tensor empty.
    if (argument.kind == kTensor || argument.kind == kIntegers) {
      largest = std::max(largest, argument.Extent());
    }
    if (argument.kind == kInteger) {
      note(argument.number.whole);
      product *= std::max(std::abs(static_cast<double>(argument.number.whole)), 1.0);
    }
    if (argument.kind == kScalar && argument.type == kFloat16 &&
        std::abs(Real(argument.number.real)) >= kInfiniteAsFloat16) {
      largest = INFINITY;
    }
    if (argument.kind == kScalar || argument.kind == kReal) note(Real(argument.number.real));
    if (argument.kind == kIntegers) {
      for (int64_t item : argument.shape) note(item);
      size += argument.shape.size;
    }
    if (argument.kind != kTensor && argument.kind != kScalar && argument.kind != kType) continue;
    bulk.quirks += previous && previous->type != argument.type;
    details += argument.type != space.tensor_types[0];
    previous = &argument;
    if (argument.kind != kTensor) continue;
    // Host code may never look at an input, and then one like the others is the safest guess.
    if (space.OfLaunches() && !space.Of(candidate, argument).output) {
      bulk.quirks += input && !(input->shape == argument.shape);
      input = &argument;
    }
    // Nor may it look at an output, and then the guess is one that follows from the inputs.
    if (space.OfLaunches() && !space.op_defs[candidate.api].shapes) {
      bulk.quirks += space.Of(candidate, argument).output && argument.recipe.rule == 0;
    }
    const double count = argument.Count();
    bulk.elements = std::max(bulk.elements, count * argument.copies);
    size += (1 + enough + std::abs(count - enough) + 4 * argument.shape.size) * argument.copies;
    for (int64_t length : argument.shape) note(length);
    bulk.quirks += (argument.format != kFormatNd) + (argument.offset != 0) + (count == 0) +
                   (argument.strides.size > 0);
  }
  bulk.quirks += nulls;
  bulk.oddity = std::max({largest, product, bulk.elements}) >= kHuge ? kExtreme
                : nulls                                              ? kNull
                                                                     : kOrdinary;
  if (!candidate.conforms) bulk.oddity = kNonconforming;
  bulk.cost = 100 * bulk.oddity + std::log((size + details) * (1 + 3 * bulk.quirks));
  return bulk;
}

}  // namespace opcov::search
