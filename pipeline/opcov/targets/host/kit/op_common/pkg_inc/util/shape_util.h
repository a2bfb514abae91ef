// Shapes that are not known until the graph runs: -1 for a length, and {-2} for the rank.
#pragma once

#include "exe_graph/runtime/shape.h"

namespace Ops::Base {

bool IsUnknownRank(const gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);
void SetUnknownRank(gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);

bool IsAxisOf(int64_t rank, int64_t axis) noexcept;

template <typename Rank, typename Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
  return IsAxisOf(rank, axis);
}

}  // namespace Ops::Base
