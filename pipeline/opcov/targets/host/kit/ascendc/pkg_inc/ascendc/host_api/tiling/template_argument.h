// Tiling keys that encode a kernel's template arguments.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <iostream>
#include <vector>

#include "graph/c_types.h"

namespace AscendC {}

namespace opcov::host {

struct KeyField {
  // The others hold the value itself; a UINT holds its position among the declared values.
  enum Kind { kValue, kRanges, kList, kRangesThenList };

  uint32_t bits;
  Kind kind;
  // For ranges: their count, and then the first and last value of each.
  std::initializer_list<uint64_t> declared;
};

struct KeyLayout {
  std::initializer_list<KeyField> fields;
};

// Packs the fields from bit 0. All ones for an undeclared UINT, or for more than 64 bits.
uint64_t EncodeTilingKey(const KeyLayout& layout, std::initializer_list<uint64_t> values);

}  // namespace opcov::host

#define ASCENDC_TPL_UI_RANGE opcov::host::KeyField::kRanges
#define ASCENDC_TPL_UI_LIST opcov::host::KeyField::kList
#define ASCENDC_TPL_UI_MIX opcov::host::KeyField::kRangesThenList
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UINT_DECL(name, bits, kind, ...) \
  opcov::host::KeyField {                            \
    bits, kind, { __VA_ARGS__ }                      \
  }
#define ASCENDC_TPL_BOOL_DECL(...)       \
  opcov::host::KeyField {                \
    1, opcov::host::KeyField::kValue, {} \
  }
#define ASCENDC_TPL_DTYPE_DECL(...)      \
  opcov::host::KeyField {                \
    8, opcov::host::KeyField::kValue, {} \
  }
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_ARGS_DECL(type, ...)                                \
  [[maybe_unused]] static const opcov::host::KeyLayout opcovKeyLayout { \
    {                                                                   \
      __VA_ARGS__                                                       \
    }                                                                   \
  }

// Which combinations have a kernel matters only to the kernel compiler.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) opcov::host::EncodeTilingKey(opcovKeyLayout, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...)                   \
  do {                                                        \
    (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__)); \
  } while (false)
