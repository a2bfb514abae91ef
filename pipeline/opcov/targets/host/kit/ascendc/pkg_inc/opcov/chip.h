#pragma once

#include <cstdint>

#include "platform/soc_spec.h"

namespace opcov::host {

// One entry of platforms.yaml.
struct Chip {
  const char* key;
  const char* soc;
  const char* name;
  const char* family;
  uint32_t arch;
  uint32_t vector_cores;
  uint32_t cube_cores;
  uint32_t unified_buffer;
  uint32_t l0c;
  uint32_t l2;
  uint32_t bias_table;
  bool calibrated;
};

// The one that OPCOV_HOST_SOC names.
const Chip& CurrentChip();

}  // namespace opcov::host
