// gcov's counters, as they lie in the memory of a running program.
#pragma once

#include <cstdint>

namespace opcov::host {

// The parts of libgcov's records that are the same in every release since GCC 4.7.
struct GcovObject {
  uint32_t version;
  const GcovObject* next;
  uint32_t stamp;
  const char* filename;
  // Merge functions, one for each kind of counter and null for all but the arcs. How many there
  // are depends on the release. The number of functions and a pointer to their table follow.
  uintptr_t tail[32];
};

struct GcovFunction {
  const GcovObject* owner;
  uint32_t ident, line_checksum, graph_checksum;
  alignas(8) uint32_t counter_count;
  int64_t* counters;
};

struct GcovLibrary {
  const GcovObject* objects;
  uint32_t flags;
  const GcovLibrary* next;
};

struct GcovMaster {
  uint32_t version;
  const GcovLibrary* libraries;
};

// Except those of which the linker kept another object's copy.
template <typename Visit>
void ForEachFunction(const GcovObject& object, Visit visit) {
  const uintptr_t* word = object.tail + 1;
  while (*word == 0) ++word;
  auto* table = reinterpret_cast<const GcovFunction* const*>(word[1]);
  for (uint32_t index = 0; index < static_cast<uint32_t>(word[0]); ++index) {
    if (table[index] != nullptr && table[index]->owner == &object) visit(*table[index]);
  }
}

}  // namespace opcov::host
