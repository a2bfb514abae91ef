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
  const char* core_types;
  const char* core_pairing;
  uint32_t vector_cores;
  uint32_t cube_cores;
  uint32_t unified_buffer;
  uint32_t l0a, l0b, l0c, l1, l2;
  uint32_t bias_table;
  uint32_t fixpipe_buffer;
  uint32_t vector_register;
  uint64_t memory;
  uint32_t l2_rate, memory_rate;
  uint32_t cube_megahertz;
  const char* intrinsics;
  bool calibrated;
};

// The one that OPCOV_HOST_SOC names.
const Chip& CurrentChip();

}  // namespace opcov::host
