#include <algorithm>
#include <optional>

#include "ascendc/host_api/tiling/template_argument.h"
#include "opcov/log_sink.h"

namespace opcov::host {
namespace {

std::optional<uint64_t> Encoded(const KeyField& field, uint64_t value) {
  if (field.kind == KeyField::kValue) return value;
  const uint64_t* next = field.declared.begin();
  const uint64_t* end = field.declared.end();
  uint64_t position = 0;
  if (field.kind != KeyField::kList && next != end) {
    for (uint64_t ranges = *next++; ranges > 0 && end - next >= 2; --ranges, next += 2) {
      if (value >= next[0] && value <= next[1]) return position + value - next[0];
      position += next[1] - next[0] + 1;
    }
  }
  const uint64_t* found = std::find(next, end, value);
  if (found == end || field.kind == KeyField::kRanges) return std::nullopt;
  return position + (found - next);
}

}  // namespace

uint64_t EncodeTilingKey(const KeyLayout& layout, std::initializer_list<uint64_t> values) {
  uint64_t key = 0;
  uint32_t used = 0;
  for (size_t index = 0; index < std::min(values.size(), layout.fields.size()); ++index) {
    const KeyField& field = layout.fields.begin()[index];
    const auto encoded = Encoded(field, values.begin()[index]);
    if (!encoded || used + field.bits > 64) {
      OPCOV_LOG(kError, "tiling key", "argument %zu is not declared, or lies past bit 64", index);
      return UINT64_MAX;
    }
    key |= *encoded << used;
    used += field.bits;
  }
  return key;
}

}  // namespace opcov::host
